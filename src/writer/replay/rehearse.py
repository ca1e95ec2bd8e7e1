"""Runs each side of each target's history on synthetic rows, and measures the target after every step.

Usage: spark-submit rehearse.py PLAN RESULT. Everything is written beside PLAN, which rehearse.c makes.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any, Optional

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

Json = dict[str, Any]

PLANTED_FAILURE = "the failure that the log shows"
ALGORITHM = "mapreduce.fileoutputcommitter.algorithm.version"
EXTENSIONS = {
    "delta": "io.delta.sql.DeltaSparkSessionExtension",
    "iceberg": "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
}


def start_spark(folder: Path, sides: list[Json]) -> SparkSession:
    """A local session that knows nothing of the user's metastore, file system or history server."""
    formats = sorted({side["format"] for side in sides} & set(EXTENSIONS))
    # A task that fails must come after those that commit.
    in_turn = any(step["commits_by_task"] for side in sides for step in side["steps"])
    settings = {
        "spark.master": "local[1]" if in_turn else "local[*]",
        "spark.app.name": "sparkwright replay",
        "spark.ui.enabled": "false",
        "spark.eventLog.enabled": "false",
        "spark.hadoop.fs.defaultFS": "file:///",
        # Without checksum files, writing takes half the time.
        "spark.hadoop.fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",
        "spark.sql.catalogImplementation": "in-memory",
        "spark.sql.defaultCatalog": "spark_catalog",
        "spark.sql.warehouse.dir": str(folder),
        "spark.sql.extensions": ",".join(EXTENSIONS[name] for name in formats),
        "spark.sql.shuffle.partitions": "4",
        "spark.sql.files.maxRecordsPerFile": "0",
        "spark.sql.files.openCostInBytes": "65536",
        "spark.sql.sources.partitionOverwriteMode": "static",
        "spark.sql.sources.parallelPartitionDiscovery.threshold": "100000",
        "spark.databricks.delta.snapshotPartitions": "1",
        "spark.sql.catalog.rehearsal": "org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.rehearsal.type": "hadoop",
        "spark.sql.catalog.rehearsal.warehouse": (folder / "iceberg").as_uri(),
    }
    if "delta" in formats:
        settings["spark.sql.catalog.spark_catalog"] = "org.apache.spark.sql.delta.catalog.DeltaCatalog"
    builder = SparkSession.Builder()
    for key, value in settings.items():
        builder.config(key, value)
    spark = builder.getOrCreate()
    spark.sparkContext.setLogLevel("OFF")
    for name in formats:
        try:
            spark._jvm.Thread.currentThread().getContextClassLoader().loadClass(EXTENSIONS[name])
        except Exception:
            sys.exit(f"Error: this Spark lacks {name.title()}; name its jars with --jars")
    return spark


def values_in(key: Optional[str]) -> dict[str, str]:
    """The values of "country=US/day=2026-01-03"."""
    return dict(re.findall(r"([^=/]+)=(.*?)(?:/(?=[^=/]+=)|\Z)", key or "", re.DOTALL))


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


class Side:
    """One target, as logged or rewritten."""

    def __init__(self, spark: SparkSession, plan: Json) -> None:
        self.spark, self.plan = spark, plan
        in_leaves = [name for step in plan["steps"] for name in values_in(step["scope"])]
        self.partition_columns = list(dict.fromkeys([*in_leaves, *plan["partition_columns"]]))
        names = dict.fromkeys([*plan["key"], *plan["columns"]])
        # Each of these holds the row's identity.
        self.data_columns = [name for name in names if name not in self.partition_columns] or ["rehearsal_key"]

    def batch(self, step: Json) -> DataFrame:
        """Row i goes to file i % files, and file j to partition j % partitions from task j // partitions."""
        rows, files, partitions = step["rows"], step["files"], len(step["partitions"])
        tasks = (files - 1) // partitions + 1
        frame = (
            self.spark.range(tasks, numPartitions=tasks)
            .selectExpr("id AS task", f"explode(sequence(id * {partitions}, (id + 1) * {partitions} - 1)) AS file")
            .where(f"file < {min(files, rows)}")
            .selectExpr("*", f"explode(sequence(file, greatest(file, {rows - 1}), {files})) AS number")
        )
        identity = f"concat('{step['batch']}-', number)"
        if step["fails"]:
            identity = f"IF(task = {tasks - 1}, raise_error('{PLANTED_FAILURE}'), {identity})"
        columns = [F.expr(identity).alias(name) for name in self.data_columns]
        for name in self.partition_columns:
            if name not in values_in(step["scope"]):
                values = "\0".join(values_in(key).get(name, "p0") for key in step["partitions"])
                columns.append(F.split(F.lit(values), "\0")[(F.col("file") % partitions).cast("int")].alias(name))
        return frame.select(*columns)

    def exists(self) -> bool:
        if self.plan["table"]:
            return bool(self.spark._jsparkSession.catalog().tableExists(self.plan["table"]))
        return Path(self.plan["path"]).exists()

    def create(self) -> None:
        """An insert or a merge needs a table to be there."""
        if self.plan["bucketed"] or not (self.plan["table"] or self.plan["format"] == "delta") or self.exists():
            return
        name = self.plan["table"] or f"delta.{quoted(self.plan['path'])}"
        columns = ", ".join(f"{quoted(column)} STRING" for column in [*self.data_columns, *self.partition_columns])
        layout = f"PARTITIONED BY ({', '.join(map(quoted, self.partition_columns))})" if self.partition_columns else ""
        self.spark.sql(f"CREATE TABLE {name} ({columns}) USING {self.plan['format']} {layout}")

    def write(self, step: Json) -> Optional[str]:
        """Gives the error, if the code raised one that it should not have."""
        if step["idle"]:
            return None
        self.spark.conf.set(ALGORITHM, "2" if step["commits_by_task"] else "1")
        try:
            if not step["creates"]:
                self.create()
            exec(step["code"], {"spark": self.spark, "df": self.batch(step), "batch_id": step["batch"]})
        except Exception as error:
            expected = PLANTED_FAILURE in str(error) or (step["may_stop"] and type(error) is ValueError)
            return None if expected else str(error).strip().split("\n\t")[0][:500]
        return None

    def read(self) -> DataFrame:
        identity = self.data_columns[0]
        if self.plan["table"]:
            self.spark.catalog.refreshTable(self.plan["table"])
            frame = self.spark.table(self.plan["table"])
        elif self.plan["format"] == "delta":
            frame = self.spark.read.format("delta").load(self.plan["path"])
        else:
            reader = self.spark.read.format(self.plan["format"]).option("recursiveFileLookup", "true")
            frame = reader.schema(f"{quoted(identity)} STRING").load(self.plan["path"])
        return frame.select(F.col(quoted(identity)).alias("identity"), F.input_file_name().alias("file"))

    def measure(self) -> Json:
        figures = "count(*)", "count(DISTINCT identity)", "collect_set(file)"
        rows, distinct, files = self.read().selectExpr(*figures).collect()[0] if self.exists() else (0, 0, [])
        folders = {file.rsplit("/", 1)[0] for file in files}
        return {
            "partitions": sum("=" in folder.rsplit("/", 1)[-1] for folder in folders),
            "rows": rows,
            "duplicate_rows": rows - distinct,
            "files": len(files),
        }

    def run(self) -> list[Json]:
        return [{"fault": self.write(step), **self.measure()} for step in self.plan["steps"]]


def main() -> None:
    plan, result = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
    sides = json.loads(plan.read_text(encoding="utf-8"))
    spark = start_spark(plan.parent, sides)
    measured = [Side(spark, side).run() for side in sides]
    result.write_text(json.dumps({"spark_version": spark.version, "sides": measured}), encoding="utf-8")
    spark.stop()


if __name__ == "__main__":
    main()
