"""Races `check --db`, which stores everything and runs every rule, against DuckDB loading only a table of tasks.

Each log is raced decoded and as zstd. The two programs take turns, so that both meet the same noise.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import servers
import support
from timing import Table, median, timed

BENCH = Path(__file__).resolve().parent
ROUNDS = 25
LEAST_RATIO = 2.0
MOST_MIB = 100


def answer(*command: object) -> str:
    return subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, text=True).stdout.split()[-1]


def history_server_seconds(log: Path, app_id: str, folder: Path) -> float:
    """From the first request for an application's stages to the answer, on a server that is up and has listed it."""
    (folder / "logs").mkdir()
    shutil.copy(log, folder / "logs" / (app_id + log.suffix.replace("zst", "zstd")))
    with servers.history_server(folder, 1, {}, ["-XX:TieredStopAtLevel=4", "-Xmx4g"]) as url:
        started = time.perf_counter()
        urllib.request.urlopen(f"{url}/api/v1/applications/{app_id}/stages?status=failed").read()
        return time.perf_counter() - started


def race(table: Table, binary: Path, log: Path, name: str, decoded_mb: float) -> None:
    duckdb = support.tool("duckdb") / "bin" / "duckdb"
    load = (BENCH / "race.sql").read_text().replace("'LOG'", f"'{log}'")
    read = ["zstd", "-dcq", log] if log.suffix else ["cat", log]
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs, rounds = Path(scratch, "ours.db"), Path(scratch, "theirs.duckdb"), []
        for _ in range(1 + ROUNDS):
            ours.unlink(missing_ok=True)
            theirs.unlink(missing_ok=True)
            check = [binary, "check", "--db", ours, log]
            rounds.append((timed(check, (0, 1, 3)), timed([duckdb, theirs, "-c", load]), timed(read)))
        stored = int(answer(binary, "query", "--db", ours, "SELECT count(*) FROM tasks"))
        if stored < int(answer(duckdb, "-csv", theirs, 'SELECT count(DISTINCT "Task ID") FROM task')):
            sys.exit(f"{name}: the store lacks tasks that DuckDB found")
        app_id = answer(binary, "query", "--db", ours, "SELECT app_id FROM runs")
        server = history_server_seconds(log, app_id, Path(scratch))

    del rounds[0]  # warms the page cache
    we, they, bare = (median(costs) for costs in zip(*rounds))
    ratio = statistics.median(peer.seconds / own.seconds for own, peer, _ in rounds)
    times = (f"{seconds * 1000:,.0f}" for seconds in (bare.seconds, server, they.seconds, we.seconds))
    figures = (f"{decoded_mb:.0f}", *times, f"{ratio:.2f}x", f"{they.mib:.0f}", f"{we.mib:.0f}")
    table.row(name, *figures, holds=ratio >= LEAST_RATIO and we.mib < MOST_MIB)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("logs", nargs="*", type=Path, help="logs in any codec; without any, a synthetic one")
    args = parser.parse_args()
    programs = ("bare read", "History Server", "DuckDB", "Sparkwright")
    table = Table("log", "MB", *(f"{name}, ms" for name in programs), "ratio", "DuckDB, MiB", "Sparkwright, MiB")
    for log in args.logs or [None]:
        with tempfile.TemporaryDirectory() as scratch:
            plain, packed = Path(scratch, "log"), Path(scratch, "log.zst")
            make = (
                [args.build / "recode", log] if log else [sys.executable, BENCH / "synthetic.py", "--tasks", "200000"]
            )
            with plain.open("wb") as out:
                subprocess.run([str(word) for word in make], stdout=out, check=True)
            if log and log.suffix == ".zstd":
                shutil.copy(log, packed)
            else:
                subprocess.run(["zstd", "-q1", plain], check=True)
            for form, file in (("plain", plain), ("zstd", packed)):
                name = f"{log.stem if log else 'synthetic'}, {form}"
                race(table, args.build / "sparkwright", file, name, plain.stat().st_size / 1e6)
    return table.missed


if __name__ == "__main__":
    sys.exit(main())
