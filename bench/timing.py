"""What the benchmarks share: timing a command, and printing figures beside their targets."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    mib: float


def timed(command: Sequence[object], exits: Sequence[int] = (0, 1)) -> Cost:
    """The wall-clock time and peak memory of one run."""
    words = [str(word) for word in command]
    # A child of this process would start with its peak, so the small GNU time stands between.
    with tempfile.NamedTemporaryFile("r") as peak:
        started = time.perf_counter()
        status = subprocess.call(["time", "-qf", "%M", "-o", peak.name, *words], stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - started
        if status not in exits:
            sys.exit(f"exit {status}: {' '.join(words)}")
        return Cost(seconds, int(peak.read()) / 1024)


def median(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs)))


class Table:
    """Prints Markdown as the rows come, and remembers whether a target was missed."""

    def __init__(self, *headings: str) -> None:
        self.missed = False
        self.widths = [max(len(heading), 8 if column else 36) for column, heading in enumerate(headings)]
        print()
        self.row(*headings)
        self.row(*("-" * width for width in self.widths))

    def row(self, *cells: object, holds: bool = True) -> None:
        self.missed |= not holds
        padded = (f"{cell!s:{'>' if column else '<'}{self.widths[column]}}" for column, cell in enumerate(cells))
        print("|", " | ".join(padded), "|" if holds else "| MISSED", flush=True)
