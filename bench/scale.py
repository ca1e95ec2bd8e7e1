"""Shows that time and memory grow no faster than the job, and times each command on a run of 1,000,000 tasks."""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import synthetic
from timing import Cost, Table, median, timed

MOST_GROWTH = 15  # for ten times the input; the rest is noise, and the logarithm of sorting
MOST_SECONDS = 1.0
NUMBERED = re.compile(
    rb'("(?:(?:Job|Stage|Task|RDD) ID|executionId|rootExecutionId|spark\.sql\.execution\.(?:root\.)?id)":"?)(\d+)'
    rb'|("(?:Stage|Parent) IDs":\[)([\d,]+)|(":)(1\d{12})\b'
)
ONCE = re.compile(rb'\{"Event":"SparkListener(?:LogStart|Environment|Application|ExecutorAdded|BlockManager|Resource)')


def repeated(log: Path, decoder: Path, times: int) -> Iterator[bytes]:
    """A real log whose jobs run again and again, each time under new ids and a day later."""
    lines = subprocess.run([decoder, log], stdout=subprocess.PIPE, check=True).stdout.splitlines(keepends=True)
    pieces: list[bytes] = []
    numbers: list[tuple[int, int]] = []

    def cut(match: re.Match[bytes]) -> bytes:
        key, values = (group for group in match.groups() if group)
        numbers.extend((int(value), 86_400_000 if key == b'":' else 10_000_000) for value in values.split(b","))
        return key + b",".join(b"%d" for _ in values.split(b","))

    for line in lines[:-1]:
        if ONCE.match(line):
            yield line
        else:
            pieces.append(NUMBERED.sub(cut, line.replace(b"%", b"%%")))
    template = b"".join(pieces)
    for again in range(times):
        yield template % tuple(first + again * step for first, step in numbers)
    yield re.sub(rb"1\d{12}", lambda end: b"%d" % (int(end[0]) + (times - 1) * 86_400_000), lines[-1])


def generated(option: str, size: int, times: int, **fixed: int) -> Iterator[bytes]:
    return map(str.encode, synthetic.lines(**{option: size * times}, **fixed))


def check(binary: Path, lines: Iterable[bytes], store: Path) -> Cost:
    log = store.with_suffix(".zstd")
    with subprocess.Popen(["zstd", "-qf1", "-o", log], stdin=subprocess.PIPE) as packer:
        assert packer.stdin
        packer.stdin.writelines(lines)
    costs = []
    for _ in range(3):
        store.unlink(missing_ok=True)
        costs.append(timed([binary, "check", "--db", store, log]))
    return median(costs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("logs", nargs="*", type=Path, help="real logs, to be measured at ten times their size")
    args = parser.parse_args()
    binary = args.build / "sparkwright"
    inputs: dict[str, Callable[[int], Iterable[bytes]]] = {
        **{log.stem: partial(repeated, log, args.build / "recode") for log in args.logs},
        "1,000 operators": partial(generated, "operators", 1000),
        "1,000 operators in a chain": partial(generated, "operators", 1000, chain=10_000),
        "a plan line of 25 MiB": partial(generated, "plan_mib", 25),
        "1,000 stages": partial(generated, "stages", 1000, tasks=10_000, executors=1),
        "100,000 tasks in one stage": partial(generated, "tasks", 100_000),
    }
    with tempfile.TemporaryDirectory() as scratch:
        store, page = Path(scratch, "s.db"), Path(scratch, "page.html")
        growth = Table("`check --db` on", "ms", "MiB", "at 10x, ms", "at 10x, MiB")
        for name, make in inputs.items():
            small, large = (check(binary, make(times), store) for times in (1, 10))
            figures = (f"{figure:,.0f}" for cost in (small, large) for figure in (cost.seconds * 1000, cost.mib))
            growth.row(name, *figures, holds=all(after <= MOST_GROWTH * before for before, after in zip(small, large)))

        run = f"application_{synthetic.START}_1000000"
        stored = Table("on a stored run of 1,000,000 tasks", "ms", "MiB")
        commands: list[list[object]] = [[name] for name in ("check", "explain", "plan", "writes", "fix")]
        commands += [["compare", run, run], ["query", "SELECT stage_id, max(duration_ms) FROM tasks GROUP BY 1"]]
        commands += [["report", "-o", page], ["weekly", "--week", "2026-W01", "-o", page]]
        for command in commands:
            cost = median(timed([binary, *command, "--db", store]) for _ in range(3))
            stored.row(
                f"`{command[0]}`", f"{cost.seconds * 1000:,.0f}", f"{cost.mib:.0f}", holds=cost.seconds < MOST_SECONDS
            )
    return growth.missed or stored.missed


if __name__ == "__main__":
    sys.exit(main())
