"""Real logs, moved in time and renamed, and the figures of a log worked out without the product."""

import json
import re
import zlib
from dataclasses import dataclass
from datetime import datetime, timezone

from logs import plain
from support import case

HOUR_MS = 3_600_000
HOSTILE = (
    "=1+1\x1b[2J\x9b\u202e</script><!--<img src=x onerror=alert(1)> [a](b) ```|\t\"';, {{document}} $&\n# injected"
)


def recorded(name, index=-1):
    """The text of one log of a case."""
    return plain(sorted(case(name).iterdir())[index]).decode()


def rerun(log, name, started, *, stretch=1, user="etl", settings=None):
    """The log as a run of the job `name`, with targets of its own, that takes `stretch` times as long."""
    first = int(re.search(r'ApplicationStart".*?"Timestamp":(\d+)', log)[1])
    start = round(started.timestamp() * 1000)
    folder = re.sub(r"\W", "_", name)
    pairs = "".join(f"{json.dumps(key)}:{json.dumps(value)}," for key, value in (settings or {}).items())
    log = re.sub(r"local-\d{13}", f"application_{start}_{zlib.crc32(name.encode()) % 10_000:04}", log)
    log = re.sub(r"\b179\d{10}\b", lambda moment: str(start + round((int(moment[0]) - first) * stretch)), log)
    log = re.sub(r'"App Name":"[^"]*"', lambda _: f'"App Name":{json.dumps(name)}', log)
    log = log.replace('"User":"etl"', f'"User":{json.dumps(user)}').replace("/data/lake", f"/{folder}")
    return log.replace('"Spark Properties":{', '"Spark Properties":{' + pairs)


@dataclass
class Figures:
    name: str
    user: str
    queue: str
    start: int
    end: int
    failed: bool
    core_hours: float
    wasted_core_hours: float
    files: int
    bytes: int


def figures_of(log):
    events = {}
    for line in log.splitlines():
        event = json.loads(line)
        events.setdefault(event["Event"].rpartition("SparkListener")[2], []).append(event)
    (start,), (end,) = events["ApplicationStart"], events["ApplicationEnd"]
    core_ms = sum(
        one["Executor Info"]["Total Cores"] * (end["Timestamp"] - one["Timestamp"]) for one in events["ExecutorAdded"]
    )
    tasks = [(one["Task Info"], one["Task End Reason"]["Reason"] == "Success") for one in events["TaskEnd"]]
    task_ms = sum(info["Finish Time"] - info["Launch Time"] for info, _ in tasks)
    useful_ms = sum(info["Finish Time"] - info["Launch Time"] for info, succeeded in tasks if succeeded)
    failed = events["JobEnd"][-1]["Job Result"]["Result"] != "JobSucceeded"
    counters = {int(number) for number in re.findall(r'"number of written files","accumulatorId":(\d+)', log)}
    updates = [update for one in events.get("DriverAccumUpdates", []) for update in one["accumUpdates"]]
    return Figures(
        name=start["App Name"],
        user=start["User"],
        queue=events["EnvironmentUpdate"][0]["Spark Properties"].get("spark.yarn.queue"),
        start=start["Timestamp"],
        end=end["Timestamp"],
        failed=failed,
        core_hours=max(core_ms, task_ms) / HOUR_MS,
        wasted_core_hours=(max(core_ms, task_ms) - (0 if failed else useful_ms)) / HOUR_MS,
        files=sum(value for counter, value in updates if counter in counters),
        bytes=sum(
            one["Task Metrics"]["Output Metrics"]["Bytes Written"] for one in events["TaskEnd"] if "Task Metrics" in one
        ),
    )


def write_logs(folder, logs):
    folder.mkdir(parents=True, exist_ok=True)
    for number, log in enumerate(logs):
        (folder / f"app-{number}").write_text(log)
    return folder


def hostile_logs():
    """A load, an overwrite and a failure in 2026-W05, with HOSTILE in names, paths, plans, settings and errors."""
    quoted = json.dumps(HOSTILE)[1:-1]
    logs = [recorded("one-day-overwrite", 0), recorded("one-day-overwrite", 1), recorded("failed-overwrite")]
    for number, log in enumerate(logs):
        settings = {"spark.yarn.queue": HOSTILE, f"spark.{HOSTILE}": f"{HOSTILE}{number}"}
        log = rerun(log, HOSTILE, datetime(2026, 1, 27 + number, tzinfo=timezone.utc), user=HOSTILE, settings=settings)
        log = re.sub(r'"(description|Description|Message|Host|Stage Name)":"', lambda key: key[0] + quoted, log)
        log = re.sub(r'"(nodeName|simpleString)":"(\*\(\d\) )?Project', lambda key: key[0] + quoted, log)
        yield log.replace("/orders", "/<img/src=x/onerror=alert`1`>")
