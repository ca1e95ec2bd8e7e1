"""sparkwright.yml: where it is found, what it changes, and what a slip in it gives."""

import json
from datetime import datetime, timedelta, timezone

import pytest
from gate import CLEAN, LOSS, WARNS, rules_of, saved, settings
from support import case, check, sparkwright

TYPICAL = """\
fail-on: warning
rules:
  file-blowup: error
  static-overwrite: {severity: warning}
budgets:
  - job: orders_daily
    core-hours: 0.0001
    run-time: 0.5 s
waivers:
  - rule: static-overwrite
    target: lake/orders
    reason: Größe
    expires: 2999-01-31
"""


def test_it_is_found_above_the_working_folder_but_not_above_the_repository(tmp_path):
    settings(tmp_path, "fail-on: warning")
    (tmp_path / "project" / "jobs").mkdir(parents=True)
    check(WARNS, cwd=tmp_path / "project" / "jobs", exits=[1])
    (tmp_path / "project" / ".git").mkdir()
    check(WARNS, cwd=tmp_path / "project" / "jobs", exits=[0])


def test_flags_win(tmp_path):
    settings(tmp_path, "fail-on: warning\nexpect-writes: 2")
    check(WARNS, cwd=tmp_path, exits=[1])
    check(WARNS, "--fail-on", "error", cwd=tmp_path, exits=[3])
    check(WARNS, "--fail-on", "error", "--expect-writes", 1, cwd=tmp_path, exits=[0])
    check(WARNS, "--config", "/dev/null", cwd=tmp_path, exits=[0])


def test_severities_and_thresholds(tmp_path):
    check(WARNS, *settings(tmp_path, "rules: {file-blowup: error}"), exits=[1])
    config = settings(tmp_path, "rules:\n  file-blowup:\n    min-files: 5,000")
    assert "file-blowup" not in rules_of(check(WARNS, *config))
    assert "min_files: 5,000\n" in sparkwright("rules", "file-blowup", *config).stdout
    (rule,) = json.loads(sparkwright("rules", "file-blowup", "--format", "json", *config).stdout)
    assert rule["thresholds"]["min_files"] == 5000


def test_targets_can_be_declared(tmp_path):
    slice_alone = case("one-day-overwrite-no-history")
    check(slice_alone, *settings(tmp_path, "targets: {full-refresh: [lake/orders]}"), exits=[0])
    check(slice_alone, *settings(tmp_path, "targets: {full-refresh: [lake/order]}"), exits=[1])
    check(CLEAN, *settings(tmp_path, "targets: {append-only: [/data/lake/*]}"), exits=[1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("fail-on: error\nwavers: []", ':2: unknown key "wavers"; the nearest is "waivers"'),
        ("\nrules:\n  task-skwe: off", ':3: unknown rule "task-skwe"; the nearest is "task-skew"'),
        ("rules:\n  task-skew:\n    ration: 2", ':3: unknown key "ration"; the nearest is "ratio"'),
        ("rules: {task-skew: eror}", ':1: unknown value "eror"; the nearest is "error"'),
        ("budgets:\n  - run-time: 5 minuts", ':2: unknown unit "minuts"; the nearest is "minute'),
        ("budgets:\n  - shuffle: 500", ':2: "500" is not a size with its unit'),
        ("budgets:\n  - core-hours: 1,5", ':2: "1,5" is not a number'),
        ("budgets:\n  - spill: 20%", ':2: "20%" is not a share above the baseline run'),
        ("budgets:\n  - spill:", ":2: spill needs a value"),
        ("budgets:\n  - job: etl", ":2: a budget needs a limit"),
        ("budgets:\n  - {against: old, spill: 1g}", ':2: "against" needs a limit such as +20%'),
        ("waivers:\n  - {rule: spill, job: etl}", ":2: a waiver needs a reason"),
        ("waivers:\n  - {rule: spill, reason: known}", ":2: a waiver needs a job or a target"),
        ("waivers:\n  - {rule: spill, job: a, reason: b, expires: 01/02/2030}", ':2: "01/02/2030" is not a date'),
        ("fail-on: note\nFail_On: never", ':2: "Fail_On" is given twice'),
        ("rules:\n\tspill: off", ":2: not valid YAML"),
        ("timezone: Mars/Olympus", ':1: "Mars/Olympus" is not a time zone'),
        ("just some text", ":1: expected lines of"),
        (b"\n# caf\xe9\n", ":2: not valid YAML"),
    ],
)
def test_a_slip_names_the_file_the_line_and_the_cause(text, message, tmp_path):
    settings(tmp_path, text)
    assert f"error: sparkwright.yml{message}" in sparkwright("check", CLEAN, cwd=tmp_path, exits=[2]).stderr


def test_it_reads_the_same_however_it_was_saved(tmp_path):
    def verdict(content, **env):
        document = check(LOSS, WARNS, "--config", saved(tmp_path / "settings", content), env=env)
        return [(f["rule"], f["severity"], f["evidence"], f["waiver"]) for f in document["findings"]]

    clean = verdict(TYPICAL.encode())
    assert [rule for rule, *_ in clean].count("budget") == 4 and "Größe" in [waiver for *_, waiver in clean]
    shouted = TYPICAL.upper().replace("LAKE/ORDERS", "lake/orders").replace("GRÖSSE", "Größe")
    forms = [
        ("\ufeff" + TYPICAL.replace("\n", "\r\n")).encode(),
        TYPICAL.encode("utf-16"),
        TYPICAL.replace("\n", "  \n\n").replace(": ", " :   ").rstrip().encode(),
        TYPICAL.replace("-on", "_on").replace("-time", " time").replace("0.5 s", "0.5\u00a0Seconds").encode(),
        TYPICAL.replace(" ", "\u00a0").encode(),
        f"# ours\n---\n{shouted}...\n".encode(),
    ]
    for form in forms:
        assert verdict(form) == clean
    assert verdict(shouted.encode(), LC_ALL="tr_TR.UTF-8", TZ="America/Adak") == clean


def test_a_waiver_lasts_through_its_last_day_in_the_zone_of_the_settings(tmp_path):
    # These two zones are 26 hours apart, so a day that goes on in one has ended in the other.
    day = (datetime.now(timezone.utc) - timedelta(hours=11)).date()
    waiver = f"waivers: [{{rule: static-overwrite, job: '*', reason: soon, expires: {day}}}]"
    check(LOSS, *settings(tmp_path, f"{waiver}\ntimezone: Etc/GMT+12"), env={"TZ": "Etc/GMT-14"}, exits=[0])
    check(LOSS, *settings(tmp_path, f"{waiver}\ntimezone: Etc/GMT-14"), env={"TZ": "Etc/GMT+12"}, exits=[1])
