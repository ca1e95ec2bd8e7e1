"""Event logs of only file writes and scans, as Spark 3.5 words them, for histories too long or odd to record."""

import json
from typing import Any

SQL = "org.apache.spark.sql.execution.ui.SparkListener"
START = 1_767_225_600_000
WRITE_METRICS = ["number of written files", "written output", "number of output rows", "number of dynamic part"]
SCAN_METRICS = ["number of files read", "size of files read", "number of partitions read"]


class Application:
    """Each query takes a second, and starts when the last one ended unless `at` says otherwise."""

    def __init__(self, name: str, at: int, settings: dict[str, str] | None = None, attempt: int | None = None) -> None:
        self.now = START + at
        self.queries = 0
        self.lines: list[str] = []
        self.add("SparkListenerLogStart", {"Spark Version": "3.5.5"})
        self.add("SparkListenerEnvironmentUpdate", {"Spark Properties": settings or {}})
        start = {"App Name": name, "App ID": name if attempt else f"{name}-{at}", "Timestamp": self.now, "User": "etl"}
        self.add("SparkListenerApplicationStart", start | ({"App Attempt ID": str(attempt)} if attempt else {}))

    def add(self, event: str, fields: dict[str, Any]) -> None:
        self.lines.append(json.dumps({"Event": event, **fields}, separators=(",", ":")))

    def node(self, detail: str, metrics: list[str], first_id: int, *children: dict[str, Any]) -> dict[str, Any]:
        words = detail.split(" ")
        return {
            "nodeName": " ".join(words[: 2 if words[0] in ("Execute", "Scan") else 1]),
            "simpleString": detail,
            "children": children,
            "metadata": {},
            "metrics": [
                {"name": name, "accumulatorId": self.queries * 10 + first_id + index, "metricType": "sum"}
                for index, name in enumerate(metrics)
            ],
        }

    def scan(self, path: str) -> dict[str, Any]:
        metadata = {"Location": f"InMemoryFileIndex(1 paths)[{path}]", "PartitionFilters": "[]"}
        return self.node("Scan parquet", SCAN_METRICS, 4) | {"metadata": metadata}

    def query(self, plan: dict[str, Any], figures: dict[int, int], ms: int = 1000) -> "Application":
        execution = {"executionId": self.queries}
        start = {"rootExecutionId": self.queries, "physicalPlanDescription": "", "sparkPlanInfo": plan}
        self.add(SQL + "SQLExecutionStart", {**execution, **start, "time": self.now})
        updates = [[self.queries * 10 + index, figure] for index, figure in figures.items()]
        self.add(SQL + "DriverAccumUpdates", {**execution, "accumUpdates": updates})
        self.now += ms
        self.add(SQL + "SQLExecutionEnd", {**execution, "time": self.now, "errorMessage": ""})
        self.queries += 1
        return self

    def read(self, path: str, partitions: int) -> "Application":
        return self.query(self.scan(path), {4: partitions, 5: 1000 * partitions, 6: partitions})

    def write(
        self,
        path: str,
        mode: str = "Append",
        day: str | None = None,
        days: int = 30,
        options: str = "",
        source: str = "s3://raw/sales",
        source_bytes: int = 5000,
        ms: int = 1000,
        tasks: int | None = None,
        day_bytes: int = 900,
    ) -> "Application":
        """Writes 100 rows for one `day`, or for each of so many `days`. With `tasks`, each of them holds every day."""
        query = self.scan(source)
        if day:
            query, days = self.node(f"Filter (day#2 = {day})", [], 0, query), 1
        if not tasks:
            query = self.node("Exchange hashpartitioning(day#2, 200), REPARTITION_BY_COL", [], 0, query)
        command = f"Execute InsertIntoHadoopFsRelationCommand {path}, false, [day#2], Parquet, [{options}], {mode}"
        plan = self.node(command + ", [id, day]", WRITE_METRICS, 0, query)
        figures = {0: days * (tasks or 1), 1: day_bytes * days, 2: 100 * days, 3: days, 4: 1, 5: source_bytes}
        return self.query(plan, figures, ms)

    def text(self) -> str:
        end = json.dumps({"Event": "SparkListenerApplicationEnd", "Timestamp": self.now})
        return "\n".join([*self.lines, end, ""])
