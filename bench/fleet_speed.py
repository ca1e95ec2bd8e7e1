"""Times a fleet's daily work on 10,000 logs of 200 KB, and on a tenth of them to show how it grows."""

import argparse
import sys
import tempfile
from pathlib import Path

from fleet import make_fleet
from logs import RECODE
from support import BINARY
from timing import Cost, Table, median, timed

DAYS = 50
NEW_LOGS = 9
MOST_GROWTH = 12


def measure(folder: Path, applications: int) -> dict[str, Cost]:
    fleet, store = folder / "logs", folder / "fleet.db"
    decoded = make_fleet(fleet, applications + NEW_LOGS, DAYS, RECODE)
    # The last runs of some jobs arrive later, one by one.
    new = [log.rename(folder / log.name) for log in sorted(fleet.iterdir())[DAYS - 1 :: DAYS][:NEW_LOGS]]

    def run(command: str, *arguments: object, db: Path = store) -> Cost:
        return timed([BINARY, command, "--db", db, *arguments])

    def first_pass() -> Cost:
        store.unlink(missing_ok=True)
        return run("ingest", fleet)

    costs = {"ingest": median(first_pass() for _ in range(3))}
    size = store.stat().st_size
    costs["second pass"] = median(run("ingest", fleet) for _ in range(3))
    costs["weekly"] = median(run("weekly", "--week", "2026-W05", "-o", folder / "week.html") for _ in range(3))
    costs["check of one new log"] = median(run("check", log) for log in new)
    costs["merge"] = run("merge", store, db=folder / "merged.db")
    costs["prune"] = run("prune", "--before", "2026-02-02", "--shrink", db=folder / "merged.db")
    pruned = (folder / "merged.db").stat().st_size
    sizes = (f"{each / applications / 1000:.1f} KB" for each in (decoded, size, pruned))
    print("{:,} applications, each {} decoded, {} in the store and {} once pruned".format(applications, *sizes))
    return costs


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--applications", type=int, default=10_000)
    count = parser.parse_args().applications
    with tempfile.TemporaryDirectory() as folder:
        tenth, whole = measure(Path(folder, "tenth"), count // 10), measure(Path(folder, "whole"), count)
    scale = count / 10_000
    limits = {"ingest": count / 500, "second pass": scale, "weekly": 2 * scale, "check of one new log": 0.1}
    table = Table(f"{count:,} applications", "seconds", "target", "a second", "MiB", "times a tenth")
    for step, cost in whole.items():
        growth = cost.seconds / tenth[step].seconds
        holds = cost.seconds < limits.get(step, float("inf")) and cost.mib < 200
        rate = "" if step.startswith("check") else f"{count / cost.seconds:,.0f}"
        figures = f"{cost.seconds:.3f}", limits.get(step, ""), rate, f"{cost.mib:.0f}", f"{growth:.1f}"
        table.row(step, *figures, holds=holds and (growth <= MOST_GROWTH or step not in limits))
    return table.missed


if __name__ == "__main__":
    sys.exit(main())
