"""Times `ingest` of the same logs in each codec and archive. No codec may take more than twice as long as zstd."""

import argparse
import functools
import sys
import tempfile
from pathlib import Path

import logs
import synthetic
from support import BINARY, case
from timing import Table, timed

ROUNDS = 7
MOST_TIMES_ZSTD = 2


def forms_of(plain: bytes) -> dict[str, bytes]:
    """Spark ends a zstd frame at each flush, and fills the other codecs' blocks."""
    zstd = logs.encoded(plain, "zstd", 1 << 20)
    return {
        "zstd": zstd,
        "plain": plain,
        "lz4": logs.encoded(plain, "lz4"),
        "snappy": logs.encoded(plain, "snappy"),
        "lzf": logs.encoded(plain, "lzf", 65535),
        "gzip": logs.encoded(plain, "gzip", 1 << 30),
        "zip of zstd": logs.zipped({"log": zstd}),
        "tar of zstd": logs.tarred({"log": zstd}),
        "zip of plain": logs.zipped({"log": plain}),
    }


def measure(name: str, plain: bytes, folder: Path) -> bool:
    """Takes turns between the forms, and keeps each one's best time. True if a target was missed."""
    forms = forms_of(plain)
    logs.write(folder, forms)
    best = dict.fromkeys(forms, float("inf"))
    for _ in range(ROUNDS):
        for form in forms:
            (folder / "s.db").unlink(missing_ok=True)
            best[form] = min(best[form], timed([BINARY, "ingest", "--db", folder / "s.db", folder / form]).seconds)
    table = Table(f"{name}, {len(plain) / 1e6:.1f} MB", "stored MB", "ms", "MB/s", "times zstd")
    for form, seconds in best.items():
        ratio = seconds / best["zstd"]
        figures = f"{len(forms[form]) / 1e6:.2f}", f"{seconds * 1000:.0f}", f"{len(plain) / seconds / 1e6:.0f}"
        table.row(form, *figures, f"{ratio:.2f}", holds=ratio <= MOST_TIMES_ZSTD or form not in logs.CODECS)
    return table.missed


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="*", type=Path, help="real logs to time as well")
    with tempfile.TemporaryDirectory() as folder:
        inputs = {"a small job": lambda: logs.plain(case("slow-spill"))}
        inputs["100,000 made-up tasks"] = lambda: "".join(synthetic.lines(tasks=100_000, stages=20)).encode()
        inputs |= {log.name[:24]: functools.partial(logs.plain, log) for log in parser.parse_args().logs}
        return any([measure(name, read(), Path(folder)) for name, read in inputs.items()])


if __name__ == "__main__":
    sys.exit(main())
