"""Makes a fleet of event logs by varying the real ones in fixtures/: their ids, times, names, owners and targets.

Most jobs append a new day or refresh a table; a few rerun an append, overwrite a month or scatter files, and some slow
down in their last days. The same arguments give the same fleet.
"""

import argparse
import random
import re
import subprocess
import tempfile
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from multiprocessing import Pool
from pathlib import Path

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
CASES = FIXTURES / "cases" / "spark-3.5.5"
DAY_MS = 86_400_000
LAST_DAY = datetime(2026, 2, 1, tzinfo=timezone.utc)  # the Sunday of 2026-W05
DECODED_SIZE = 200_000
TEAMS = ["sales", "billing", "search", "ads", "risk", "growth", "logistics", "support"]
SUBJECTS = ["orders", "clicks", "invoices", "sessions", "stock", "refunds", "visits", "payouts", "tickets"]

# What a job does, and how many in a hundred do it. Each names a case, whose last log is the job's daily run.
KINDS = {
    "append-next-day": 40,
    "full-refresh": 15,
    "dynamic-option": 20,
    "gathered-write": 10,
    "slow-nothing-wrong": 5,
    "slow-skew": 3,
    "slow-spill": 2,
    "scattered-write": 2,
    "one-day-overwrite": 2,
    "failed-overwrite": 1,
}
VARYING = re.compile(
    r"(local-\d{13})|(\b1[78]\d{11}\b)|(/data/(?:lake|raw)\b)|(2026-01-04)|"
    r'(?<="App Name":")([^"]*)|(?<="spark.app.name":")([^"]*)|(?<="User":")(etl)|("spark.scheduler.mode")|'
    r'(?:(?<="Executor Run Time":)|(?<="Executor CPU Time":))(\d+)'
)
ID, TIME, FOLDER, DAY, NAME, NAME_SETTING, USER, SETTING, DURATION = range(1, 10)


@dataclass
class Template:
    """A log as the texts between the places that vary, and the kind and first value of each place."""

    texts: list[str]
    places: list[tuple[int, str]]
    started_at: int


def decoded(log: Path, decoder: Path) -> str:
    return subprocess.run([decoder, log], capture_output=True, check=True).stdout.decode()


def padded(log: str) -> str:
    """Brings a log to DECODED_SIZE by repeating its jobs under new ids, so that the padding is work to store."""
    lines = log.splitlines(keepends=True)
    first = next(i for i, line in enumerate(lines) if "SparkListenerApplicationStart" in line) + 1
    work = "".join(line for line in lines[first:-1] if re.match(r'{"Event":"SparkListener(Job|Stage|Task)', line))
    work = re.sub(r'"spark\.sql\.execution\.(root\.)?id":"\d+",?', "", work).replace(",}", "}")
    work = re.sub(r'"(Bytes|Records) Written":\d+', r'"\1 Written":0', work)
    copies = []
    for copy in range(1, round((DECODED_SIZE - len(log)) / len(work)) + 1):

        def renumber(match: re.Match[str], offset: int = 1000 * copy) -> str:
            return re.sub(r"\d+", lambda number: str(int(number[0]) + offset), match[0])

        copies.append(re.sub(r'"(Job|Stage|Task) ID":\d+|"(Stage|Parent) IDs":\[[\d,]*\]', renumber, work))
    return "".join([*lines[:-1], *copies, lines[-1]])


def template_of(log: str) -> Template:
    matches = list(VARYING.finditer(log))
    edges = [0, *(edge for match in matches for edge in match.span()), len(log)]
    started = re.search(r'SparkListenerApplicationStart".*?"Timestamp":(\d+)', log)
    assert started
    places = [(match.lastindex or 0, match[0]) for match in matches]
    return Template([log[a:b] for a, b in zip(edges[::2], edges[1::2])], places, int(started[1]))


def render(template: Template, values: dict[int, str], started_at: int, slowdown: float) -> str:
    out = [template.texts[0]]
    for (kind, value), text in zip(template.places, template.texts[1:]):
        if kind == TIME:
            value = str(started_at + round((int(value) - template.started_at) * slowdown))
        elif kind == DURATION:
            value = str(int(int(value) * slowdown))
        else:
            value = values[kind] + (value if kind in (FOLDER, SETTING) else "")
        out += [value, text]
    return "".join(out)


def write_job(job: int, runs: int, days: int, templates: dict[str, list[Template]], folder: Path) -> int:
    """Writes one job's runs, one a day up to LAST_DAY. Gives their decoded size."""
    chance = random.Random(job)
    kind = chance.choices(list(KINDS), list(KINDS.values()))[0]
    team = chance.choice(TEAMS)
    # Letters, since a number in a name would be taken for an id.
    name = f"{team}_{chance.choice(SUBJECTS)}_" + "".join("ghjkmnpqrs"[int(digit)] for digit in str(job))
    scale, hour_ms, regresses = chance.uniform(20, 200), chance.randrange(DAY_MS // 2), chance.random() < 0.03
    size = 0
    with tempfile.TemporaryDirectory() as scratch:
        for run in range(runs):
            age = runs - 1 - run
            day = LAST_DAY - timedelta(days=age)
            started_at = int(day.timestamp() * 1000) + hour_ms + chance.randrange(60_000)
            is_rerun = kind == "append-next-day" and chance.random() < 0.005
            is_accident = kind in ("one-day-overwrite", "failed-overwrite")
            template = templates[kind][0 if is_accident and chance.random() > 0.05 else -1]
            app_id = f"application_1767225600000_{job * days + run:07}"
            values = {
                ID: app_id,
                FOLDER: f"/{name}",
                DAY: f"{day - timedelta(days=is_rerun):%Y-%m-%d}",
                NAME: f"{name}_{day:%Y%m%d}",
                NAME_SETTING: f"{name}_{day:%Y%m%d}",
                USER: f"{team}_etl",
                SETTING: f'"spark.yarn.queue":"{team}",',
            }
            slowdown = scale * chance.uniform(0.9, 1.1) * (3 if regresses and age < 5 else 1)
            size += (Path(scratch) / app_id).write_text(render(template, values, started_at, slowdown))
        logs = sorted(Path(scratch).iterdir())
        subprocess.run(["zstd", "-q1", "--no-check", *logs], check=True)
        for log in logs:
            (folder / f"{log.name}.zstd").write_bytes(log.with_suffix(".zst").read_bytes())
    return size


def make_fleet(folder: Path, applications: int, days: int, decoder: Path) -> int:
    """Gives the decoded size of all logs."""
    templates = {
        kind: [template_of(padded(decoded(log, decoder))) for log in sorted((CASES / kind / "logs").iterdir())]
        for kind in KINDS
    }
    folder.mkdir(parents=True, exist_ok=True)
    starts = range(0, applications, days)
    jobs = [(job, min(days, applications - start), days, templates, folder) for job, start in enumerate(starts)]
    with Pool() as pool:
        return sum(pool.starmap(write_job, jobs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--applications", type=int, default=10_000)
    parser.add_argument("--days", type=int, default=50, help="how many daily runs each job has")
    parser.add_argument("--decoder", type=Path, default=FIXTURES.parent / "build" / "recode")
    arguments = parser.parse_args()
    size = make_fleet(arguments.folder, arguments.applications, arguments.days, arguments.decoder)
    print(f"{arguments.applications:,} logs of {size / arguments.applications / 1000:.0f} KB decoded, on average")


if __name__ == "__main__":
    main()
