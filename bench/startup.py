"""Times `check` on small logs, from the start of the process to its end, with every rule on."""

import argparse
import sys
from pathlib import Path

from timing import Table, median, timed

CASES = Path(__file__).resolve().parent.parent / "fixtures" / "cases" / "spark-3.5.5"
# Between them they wake the rules on writes and those on slow jobs.
NAMES = ["one-day-overwrite-no-history", "append-rerun", "scattered-write", "slow-skew"]
TARGET_MS = 20


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--repeats", type=int, default=51)
    arguments = parser.parse_args()
    commands = {"--version": ["--version"]} | {f"check {name}": ["check", CASES / name / "logs"] for name in NAMES}
    table = Table("command", "median ms", "target ms")
    for label, words in commands.items():
        ms = 1000 * median(timed([arguments.build / "sparkwright", *words]) for _ in range(arguments.repeats)).seconds
        table.row(label, f"{ms:.1f}", TARGET_MS, holds=ms < TARGET_MS)
    return table.missed


if __name__ == "__main__":
    sys.exit(main())
