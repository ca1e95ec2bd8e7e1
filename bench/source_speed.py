"""Times `ingest` of 300 logs of 200 KB from each kind of place. The servers run on loopback, on the same cores."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import servers
from fleet import make_fleet
from logs import RECODE, select
from support import BINARY
from timing import Table, timed

APPLICATIONS = 300


def main() -> bool:
    table = Table(f"{APPLICATIONS:,} logs", "seconds", "a second", "MiB", "second pass")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        make_fleet(folder / "logs", APPLICATIONS, 50, RECODE)

        def measure(source: str, location: object) -> None:
            store = folder / f"{source}.db"
            first, second = (timed([BINARY, "ingest", "--db", store, location]) for _ in range(2))
            figures = f"{first.seconds:.2f}", f"{APPLICATIONS / first.seconds:,.0f}", f"{first.mib:.0f}"
            is_whole = select(store, "SELECT count(*) FROM runs") == [(APPLICATIONS,)]
            table.row(source, *figures, f"{second.seconds:.2f}", holds=is_whole)

        measure("folder", folder / "logs")
        for kind in ("zip", "tar"):
            measure(kind, shutil.make_archive(str(folder / "all"), kind, folder / "logs"))
        (folder / "s3").mkdir()
        with servers.s3_server(folder / "s3") as s3:
            s3.rclone("copy", "--transfers=16", folder / "logs", "store:bucket/logs")
            os.environ.update(s3.env)
            measure("S3", "s3://bucket/logs")
        with servers.history_server(folder, APPLICATIONS, {}) as url:
            measure("History Server", url)
    return table.missed


if __name__ == "__main__":
    sys.exit(main())
