"""The size of a run's page, and the time that headless Chromium takes to show it, at 1,000,000 tasks."""

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from browser import chromium
from timing import Table

SHAPES = {
    "1,000,000 tasks in one stage": "--tasks 1000000 --stages 1",
    "the same in 5,000 stages, 1,000 executors": "--tasks 1000000 --stages 5000 --executors 1000 --operators 10000",
}
AFTER_FIRST_FRAME = "requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now())))"


def make_page(binary: Path, shape: str, path: Path) -> None:
    generator = [sys.executable, str(Path(__file__).with_name("synthetic.py")), *shape.split()]
    with subprocess.Popen(generator, stdout=subprocess.PIPE) as log:
        subprocess.run([binary, "report", "-o", path, "-"], stdin=log.stdout, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    binary = parser.parse_args().build / "sparkwright"
    table = Table("run report (under 5 MB and 2 s)", "MB", "opens in s")
    with tempfile.TemporaryDirectory() as folder, chromium() as page:
        path = Path(folder) / "run.html"
        for name, shape in SHAPES.items():
            make_page(binary, shape, path)
            times = [page.open(path).driver.execute_async_script(AFTER_FIRST_FRAME) / 1000 for _ in range(3)]
            megabytes, seconds = path.stat().st_size / 1e6, statistics.median(times)
            drawn = bool(page.texts("#stages tbody tr")) and not page.complaints()
            table.row(name, f"{megabytes:.2f}", f"{seconds:.2f}", holds=drawn and megabytes < 5 and seconds < 2)
    sys.exit(table.missed)


if __name__ == "__main__":
    main()
