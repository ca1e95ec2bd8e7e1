"""What the tests of the gate share: a log that fails it, changed copies of that log, settings and own rules."""

import json
import textwrap

from logs import plain
from support import case

LOSS = case("one-day-overwrite")  # two runs: a load, and an overwrite that removes 29 of its partitions
CLEAN = case("full-refresh")
WARNS = case("scattered-write")
FORMATS = ["text", "json", "sarif", "junit", "github", "gitlab", "markdown"]
TARGET = "/data/lake/orders"
PLANTED = (
    "\x1b[2J\x9b\x07\r\uffff<script>alert('&')</script>]]>\"%0A,a=b\n::stop-commands::x\n  ::error::x\n"
    "```\n##[error]x ##vso[task.complete]x [link](https://example.com) @team {0} *bold*"
)


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
    return path


def harmful(path, *, log=None, job="orders_daily", target=TARGET):
    """Saves a run whose overwrite is an error even without history, as another job's or into another target."""
    data = log or plain()
    data = data.replace(b"orders_daily", json.dumps(job)[1:-1].encode())
    return saved(path, data.replace(TARGET.encode(), json.dumps(target)[1:-1].encode()))


def settings(folder, text):
    """The options that name a settings file with this text."""
    return ["--config", saved(folder / "sparkwright.yml", text)]


def own_rule(folder, query, header="", name="mine"):
    """The options that load one rule of scope run."""
    text = f"/*\nsummary: A rule of my own\nscope: run\n{header}*/\n{textwrap.dedent(query).strip()}\n"
    return ["--rules", saved(folder / "rules" / name / "rule.sql", text.encode()).parent.parent]


def rules_of(document):
    return [finding["rule"] for finding in document["findings"]]


def speaking_rule(folder, text, **columns):
    """The options that load a rule which gives each run an error with this text in every line."""
    columns = {"message": text, "fix": text, "detail_why": text, **columns}
    values = ", ".join(f"CAST(x'{value.encode().hex()}' AS TEXT) AS {name}" for name, value in columns.items())
    return own_rule(folder, f"SELECT run, 'error' AS severity, 'observed' AS basis, {values} FROM judged_run")
