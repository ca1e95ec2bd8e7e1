"""Times the judging of a long ledger: the fold of every target, and every rule on every run."""

import argparse
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from timing import Cost, Table, median, timed
from write_logs import Application

WRITES_A_RUN = 100
FAULT_EVERY = 997
LIMIT_SECONDS = 2
LIMIT_GROWTH = 13


def add_write(application: Application, number: int, targets: int) -> bool:
    """A target gets a day's append, a day's dynamic overwrite or a full refresh. True for a planted fault."""
    target, turn = number % targets, number // targets
    path = f"s3://lake/table_{target}"
    faulty = turn > 1 and number % FAULT_EVERY == 0
    if target % 3 == 0:
        application.write(path, day=str(turn - faulty))
    elif faulty:
        application.write(path, "Overwrite", day=str(turn))
    elif target % 3 == 1:
        application.write(path, "Overwrite", day=str(turn), options="partitionOverwriteMode=dynamic")
    else:
        application.write(path, "Overwrite")
    return faulty


def make_store(binary: Path, folder: Path, writes: int, targets: int) -> tuple[Path, int]:
    logs, store = folder / "logs", folder / "ledger.db"
    logs.mkdir()
    faults = 0
    for first in range(0, writes, WRITES_A_RUN):
        application = Application(f"load_{first % targets}x", first * 2000)
        faults += sum(add_write(application, number, targets) for number in range(first, first + WRITES_A_RUN))
        (logs / str(first)).write_text(application.text())
    subprocess.run([binary, "ingest", "--db", store, logs], check=True, capture_output=True)
    return store, faults


def judge_again(binary: Path, store: Path, faults: int) -> Cost:
    with closing(sqlite3.connect(store)) as db, db:
        db.executescript(
            "INSERT INTO stale_target SELECT target_key FROM target; DELETE FROM step; DELETE FROM judgement"
        )
    cost = timed([binary, "query", "--db", store, "SELECT 1"])
    with closing(sqlite3.connect(store)) as db:
        (found,) = db.execute("SELECT count(*) FROM findings WHERE severity = 'error'").fetchone()
    if found != faults:
        sys.exit(f"{found} errors were found, and {faults} were planted")
    return cost


def measure(binary: Path, writes: int, targets: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        store, faults = make_store(binary, Path(folder), writes, targets)
        return median(judge_again(binary, store, faults) for _ in range(3)).seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    binary = parser.parse_args().build / "sparkwright"
    table = Table("ledger", "seconds", "growth", "target")
    for targets, name in (1000, "1,000 targets"), (1, "1 target"):
        small = measure(binary, 10_000, targets)
        table.row(f"10,000 writes, {name}", f"{small:.2f}", "", "")
        large = measure(binary, 100_000, targets)
        holds = large < LIMIT_SECONDS and large / small < LIMIT_GROWTH
        target = f"{LIMIT_SECONDS} s, {LIMIT_GROWTH}x"
        table.row(f"100,000 writes, {name}", f"{large:.2f}", f"{large / small:.1f}x", target, holds=holds)
    return table.missed


if __name__ == "__main__":
    sys.exit(main())
