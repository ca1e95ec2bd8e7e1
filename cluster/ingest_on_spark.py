"""Ingests event logs on a Spark cluster: each task stores one share of them, and the driver merges the shares.

    spark-submit cluster/ingest_on_spark.py --db spark.db s3://logs/spark/2026-01-31

The exit status is that of `sparkwright ingest`.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pyspark import SparkContext, SparkFiles, StorageLevel

CLEAN, FAILED, INCONCLUSIVE = 0, 2, 3
CHUNK_SIZE = 8 << 20


@dataclass
class Outcome:
    """How one share went. It comes before the chunks of its store."""

    runs: int
    status: int
    problems: str


@dataclass
class Job:
    binary: str
    is_shipped: bool
    logs: list[str]
    shards: int
    threads: int

    def ingest(self, number: int) -> Iterator[tuple[int, Outcome | bytes]]:
        """Runs on an executor. It leaves nothing behind, so Spark may repeat it."""
        binary = SparkFiles.get(os.path.basename(self.binary)) if self.is_shipped else self.binary
        with tempfile.TemporaryDirectory() as folder:
            store = Path(folder) / "shard.db"
            share = [f"--number={number}", f"--of={self.shards}", f"--threads={self.threads}", f"--db={store}"]
            result = subprocess.run([binary, "shard", *share, "--", *self.logs], capture_output=True, encoding="utf-8")
            if result.returncode not in (CLEAN, INCONCLUSIVE):
                raise RuntimeError(f"sparkwright ended with status {result.returncode}: {result.stderr}")
            yield number, Outcome(int(result.stdout), result.returncode, result.stderr)
            with store.open("rb") as file:
                while chunk := file.read(CHUNK_SIZE):
                    yield number, zlib.compress(chunk, 1)


def gather(spark: SparkContext, job: Job, folder: Path) -> dict[Path, Outcome]:
    """Makes the shares side by side, then brings them to the driver one at a time."""
    shares = spark.parallelize(range(1, job.shards + 1), job.shards).flatMap(job.ingest)
    shares.persist(StorageLevel.DISK_ONLY).count()
    outcomes = {}
    for number, item in shares.toLocalIterator(prefetchPartitions=True):
        store = folder / f"{number}.db"
        if isinstance(item, bytes):
            with store.open("ab") as file:
                file.write(zlib.decompress(item))
        else:
            outcomes[store] = item
    return outcomes


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("logs", nargs="+", metavar="LOG", help="a place that every executor can reach")
    parser.add_argument("--db", required=True, help="the store on the driver, made if it is missing")
    parser.add_argument("--shards", type=int, help="how many tasks; by default one for each core")
    parser.add_argument("--binary", default="sparkwright", help="the program, which is sent to the executors")
    parser.add_argument("--installed", action="store_true", help="executors have the program at the same path")
    arguments = parser.parse_args()
    if not shutil.which(arguments.binary):
        parser.error(f"{arguments.binary} is not on PATH; name the program with --binary")
    if arguments.shards is not None and arguments.shards < 1:
        parser.error("--shards must be at least 1")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    binary = os.path.abspath(shutil.which(arguments.binary) or "")
    # Executors work in folders of their own.
    logs = [os.path.abspath(log) if os.path.exists(log) else log for log in arguments.logs]
    with tempfile.TemporaryDirectory() as folder:
        with SparkContext(appName="sparkwright ingest") as spark:
            if not arguments.installed:
                spark.addFile(binary)
            threads = int(spark.getConf().get("spark.task.cpus", "1"))
            job = Job(binary, not arguments.installed, logs, arguments.shards or spark.defaultParallelism, threads)
            outcomes = gather(spark, job, Path(folder))
        # Every share reports a folder that cannot be listed.
        for problem in dict.fromkeys(line for each in outcomes.values() for line in each.problems.splitlines()):
            print(problem, file=sys.stderr)
        if not any(each.runs for each in outcomes.values()):
            print("no Spark event log could be read", file=sys.stderr)
            return FAILED
        if subprocess.run([binary, "merge", f"--db={arguments.db}", *outcomes]).returncode != CLEAN:
            return FAILED
    return max(each.status for each in outcomes.values())


if __name__ == "__main__":
    sys.exit(main())
