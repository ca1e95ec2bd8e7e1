"""Prints an event log of any size: one query, whose stages follow each other on a fixed set of executors.

For sizes that no fixture has, such as `--tasks 1000000`, `--operators 10000` or `--plan-mib 256`. The same arguments
give the same log.
"""

import argparse
import heapq
import json
import random
import sys
from collections.abc import Iterator
from typing import Any

START = 1_767_225_600_000
CORES = 4
SQL = "org.apache.spark.sql.execution.ui."
CALL_SITE = "count at synthetic.py:1"
TASK_START = '{"Event":"SparkListenerTaskStart","Stage ID":%d,"Stage Attempt ID":0,"Task Info":{"Task ID":%d}}\n'
TASK_END = (
    '{"Event":"SparkListenerTaskEnd","Stage ID":%d,"Stage Attempt ID":0,"Task Type":"ShuffleMapTask",'
    '"Task End Reason":{"Reason":"Success"},"Task Info":{"Task ID":%d,"Index":%d,"Attempt":0,"Launch Time":%d,'
    '"Executor ID":"%d","Host":"worker-%d","Locality":"PROCESS_LOCAL","Speculative":false,"Finish Time":%d,'
    '"Failed":false,"Killed":false,"Accumulables":[{"ID":%d,"Name":"number of output rows","Update":"%d",'
    '"Value":"0","Internal":true,"Count Failed Values":true,"Metadata":"sql"}]},"Task Metrics":{'
    '"Executor Deserialize Time":2,"Executor Run Time":%d,"Executor CPU Time":%d,"Result Size":2048,'
    '"JVM GC Time":%d,"Result Serialization Time":0,"Memory Bytes Spilled":0,"Disk Bytes Spilled":0,'
    '"Shuffle Read Metrics":{"Fetch Wait Time":0,"Remote Bytes Read":0,"Local Bytes Read":0,"Total Records Read":0},'
    '"Shuffle Write Metrics":{"Shuffle Bytes Written":%d,"Shuffle Write Time":900000,"Shuffle Records Written":%d},'
    '"Input Metrics":{"Bytes Read":%d,"Records Read":%d},"Output Metrics":{"Bytes Written":0,"Records Written":0}}}\n'
)


def event(name: str, fields: dict[str, Any]) -> str:
    return json.dumps({"Event": name, **fields}, separators=(",", ":")) + "\n"


def plan(operators: int, chain: int) -> str:
    """A union of chains of filters. Built as text, since Python's JSON writer cannot nest deeply."""

    def opening(number: int, name: str) -> str:
        metric = f'{{"name":"number of output rows","accumulatorId":{number},"metricType":"sum"}}'
        return f'{{"nodeName":"{name}","simpleString":"{name} (id#{number} > 0)","metrics":[{metric}],"children":['

    chains = []
    for first in range(1, operators, chain):
        numbers = range(first, min(first + chain, operators))
        chains.append("".join(opening(number, "Filter") for number in numbers) + "]}" * len(numbers))
    return opening(0, "Union") + ",".join(chains) + "]}"


def stage_info(stage: int, tasks: int, **times: int) -> dict[str, Any]:
    return {
        "Stage ID": stage,
        "Stage Attempt ID": 0,
        "Stage Name": CALL_SITE,
        "Number of Tasks": tasks,
        "Parent IDs": [stage - 1] if stage else [],
        **{f"{name} Time": time for name, time in times.items()},
    }


def lines(
    tasks: int = 1000, stages: int = 1, executors: int = 50, operators: int = 10, chain: int = 10, plan_mib: int = 0
) -> Iterator[str]:
    chance = random.Random(1)
    each = tasks // stages
    now = START + 1000
    yield event("SparkListenerLogStart", {"Spark Version": "3.5.5"})
    yield event("SparkListenerEnvironmentUpdate", {"Spark Properties": {"spark.master": "yarn"}})
    yield event(
        "SparkListenerApplicationStart",
        {"App Name": "synthetic", "App ID": f"application_{START}_{tasks}", "Timestamp": START, "User": "etl"},
    )
    for executor in range(executors):
        about = {"Host": f"worker-{executor}", "Total Cores": CORES}
        yield event(
            "SparkListenerExecutorAdded", {"Timestamp": now, "Executor ID": str(executor), "Executor Info": about}
        )
    text = "== Physical Plan ==\n" + "Filter id#1 IN (1,2,3,4,5,6,78)\n" * (plan_mib << 15)
    start = {"executionId": 0, "description": CALL_SITE, "physicalPlanDescription": text, "time": now}
    yield event(SQL + "SparkListenerSQLExecutionStart", start)[:-2] + f',"sparkPlanInfo":{plan(operators, chain)}}}\n'
    job = {"Job ID": 0, "Submission Time": now, "Stage IDs": list(range(stages))}
    job["Stage Infos"] = [stage_info(stage, each) for stage in range(stages)]
    yield event("SparkListenerJobStart", {**job, "Properties": {"spark.sql.execution.id": "0"}})

    for stage in range(stages):
        submitted = now
        yield event("SparkListenerStageSubmitted", {"Stage Info": stage_info(stage, each, Submission=submitted)})
        running: list[tuple[int, int, int, int]] = []
        for index in range(each + executors * CORES):
            slot = index
            if index >= executors * CORES and running:
                now, launched, slot, done = heapq.heappop(running)
                work = now - launched - 4
                rows = work * 100
                names = (stage, stage * each + done, done, launched, slot // CORES, slot // CORES, now)
                figures = (work, work * 900_000, work // 50, rows * 8, rows, rows * 90, rows)
                yield TASK_END % (*names, stage % operators, rows, *figures)
            if index < each:
                yield TASK_START % (stage, stage * each + index)
                heapq.heappush(running, (now + 6 + int(chance.lognormvariate(7, 0.4)), now + 1, slot, index))
        info = stage_info(stage, each, Submission=submitted, Completion=now)
        yield event("SparkListenerStageCompleted", {"Stage Info": info})

    result = {"Result": "JobSucceeded"}
    yield event("SparkListenerJobEnd", {"Job ID": 0, "Completion Time": now, "Job Result": result})
    yield event(SQL + "SparkListenerSQLExecutionEnd", {"executionId": 0, "time": now, "errorMessage": ""})
    yield event("SparkListenerApplicationEnd", {"Timestamp": now + 500})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, argument_default=argparse.SUPPRESS)
    for option in ("--tasks", "--stages", "--executors", "--operators", "--chain", "--plan-mib"):
        parser.add_argument(option, type=int)
    sys.stdout.writelines(lines(**vars(parser.parse_args())))
