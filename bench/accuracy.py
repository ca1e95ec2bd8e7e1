"""Sets each estimated saving against the time that its advice won, and the simulation against the runs as they were."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from timing import Table

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
MOST_ADVICE_ERROR = 0.30
MOST_MEDIAN_ERROR = 0.05
WITHOUT_TARGET = {"spill"}


def post_mortems(binary: Path, logs: Sequence[Path]) -> Iterator[dict[str, Any]]:
    """The document of `explain` for each run, oldest first."""
    with tempfile.TemporaryDirectory() as scratch:
        store = Path(scratch, "s.db")

        def ask(*arguments: str | Path) -> Any:
            result = subprocess.run([binary, *arguments, "--db", store, "--format", "json"], capture_output=True)
            if result.returncode not in (0, 3):
                sys.exit(result.stderr.decode())
            return json.loads(result.stdout)

        for run in ask("query", "SELECT run_id FROM runs ORDER BY started_at", *logs):
            yield ask("explain", "--run", run["run_id"])


def part_ms(document: dict[str, Any], name: str) -> int:
    return int(next(part["duration_ms"] for part in document["parts"] if part["part"] == name))


def advice_table(binary: Path) -> Table:
    table = Table("advice applied", "rule" + " " * 11, "before, s", "after, s", "estimate, s", "error")
    for case in sorted((FIXTURES / "advice").iterdir()):
        before, after = post_mortems(binary, [case / "logs"])
        cause = before["causes"][0]
        times = (before["run"]["duration_ms"], after["run"]["duration_ms"], cause["recoverable_ms"])
        error = (times[0] - times[1]) / times[2] - 1
        holds = abs(error) <= MOST_ADVICE_ERROR or cause["rule"] in WITHOUT_TARGET
        table.row(case.name, cause["rule"], *(f"{ms / 1000:.1f}" for ms in times), f"{error:+.0%}", holds=holds)
    return table


def simulation_table(binary: Path, logs: Sequence[Path]) -> Table:
    documents = [document for document in post_mortems(binary, logs) if document["what_if"]]
    misses = [abs(document["what_if"]["simulated_ms"] - document["run"]["duration_ms"]) for document in documents]
    table = Table("the simulation's error", "runs", "median", "worst")
    for name, wholes in {
        "against the whole run": [document["run"]["duration_ms"] for document in documents],
        "against its time in stages": [max(part_ms(document, "stages"), 1) for document in documents],
    }.items():
        errors = [miss / whole for miss, whole in zip(misses, wholes)]
        median = statistics.median(errors)
        table.row(name, len(errors), f"{median:.2%}", f"{max(errors):.1%}", holds=median < MOST_MEDIAN_ERROR)
    return table


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("logs", nargs="*", type=Path, default=[FIXTURES / "slow", FIXTURES / "executors"])
    args = parser.parse_args()
    binary = args.build / "sparkwright"
    return any([advice_table(binary).missed, simulation_table(binary, args.logs).missed])


if __name__ == "__main__":
    sys.exit(main())
