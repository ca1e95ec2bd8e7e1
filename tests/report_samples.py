"""Makes reports/samples from the fixtures, and with --pictures also docs/images. `make samples` runs it."""

import random
import sys
import tempfile
from datetime import datetime, timedelta, timezone
from pathlib import Path

from history import recorded, rerun, write_logs
from logs import plain
from support import FIXTURES, ROOT, case, sparkwright

LAST_DAY = datetime(2026, 2, 1, 2, tzinfo=timezone.utc)  # the Sunday of 2026-W05


def advice(name):
    """A run with a fault, and the same job after the advice was taken."""
    return [plain(log).decode() for log in sorted((FIXTURES / "advice" / name / "logs").iterdir())]


def run_of(log, name, *args, **options):
    """Each job writes a table of its own."""
    return rerun(log, name, *args, **options).replace(f"/{name}/orders", f"/data/lake/{name.partition('_')[0]}")


def weekly_logs():
    """Six weeks of daily jobs. Each changes from one real log to another on some days, counted back from the last."""
    (skewed, even), (narrow, wide), (spilling, roomy) = advice("hot-key"), advice("one-task"), advice("cramped-sort")
    refresh, scattered = recorded("full-refresh"), recorded("scattered-write")
    jobs = [
        ("orders_daily", "sales", 600, refresh, recorded("one-day-overwrite"), [0]),
        ("stock_refresh", "sales", 900, refresh, recorded("failed-overwrite"), [3, 17]),
        ("click_sessions", "growth", 700, even, skewed, range(6)),
        ("invoice_export", "billing", 500, wide, narrow, range(7, 42)),
        ("search_index", "search", 900, roomy, spilling, range(21)),
        ("visit_archive", "growth", 100, recorded("gathered-write"), scattered, range(4)),
    ]
    chance = random.Random(1)
    for name, team, stretch, usual, changed, days in jobs:
        for age in range(42):
            yield run_of(
                changed if age in days else usual,
                name,
                LAST_DAY - timedelta(days=age),
                stretch=stretch * (0.95 + chance.random() / 10),
                user=f"{team}_etl",
                settings={"spark.yarn.queue": "batch" if team in ("sales", "billing") else "analytics"},
            )
    for hours in (50, 49):
        yield run_of(
            recorded("append-rerun"),
            "payments_load",
            LAST_DAY - timedelta(hours=hours),
            stretch=400,
            user="billing_etl",
        )


def weekly_sample(paths):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "sparkwright.yml").write_text("price-per-core-hour: 0.06\ncurrency: USD\n")
        sparkwright("ingest", "--db", "spark.db", write_logs(folder / "logs", weekly_logs()), cwd=folder)
        for path in paths:
            sparkwright("weekly", "--db", "spark.db", "--week", "2026-W05", "-o", path, cwd=folder)


def make_samples(folder):
    folder.mkdir(exist_ok=True)
    for name in ("run.html", "run.md"):
        sparkwright("report", "-o", folder / name, case("slow-skew"))
    weekly_sample([folder / name for name in ("week.html", "week.md", "week.csv")])


def make_pictures(samples, folder):
    from browser import chromium  # only the pictures need Selenium

    folder.mkdir(exist_ok=True)
    with chromium() as page:
        for name, picture, last in (("run.html", "report.png", "#timeline"), ("week.html", "weekly.png", "#damage")):
            bottom = page.open(samples / name, width=1180).evaluate(
                f"document.querySelector('{last}').getBoundingClientRect().bottom"
            )
            page.picture(folder / picture, round(bottom) + 24)


if __name__ == "__main__":
    make_samples(ROOT / "reports" / "samples")
    if "--pictures" in sys.argv:
        make_pictures(ROOT / "reports" / "samples", ROOT / "docs" / "images")
