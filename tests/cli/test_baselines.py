"""Baselines, waivers and budgets: what they let through, and what they must not."""

import json

import pytest
from gate import CLEAN, LOSS, WARNS, harmful, own_rule, rules_of, saved, settings
from logs import renumbered
from support import FIXTURES, check, sparkwright

SMALL = FIXTURES / "files" / "few-files" / "logs"
LARGE = FIXTURES / "files" / "small-files" / "logs"


def accept(folder, *arguments):
    sparkwright("check", *arguments, "--write-baseline", folder / "baseline.json", exits=[0])
    return ["--baseline", folder / "baseline.json"]


def test_only_new_findings_fail(tmp_path):
    baseline = accept(tmp_path, LOSS)
    text = sparkwright("check", LOSS, *baseline, exits=[0]).stdout
    assert text.startswith("known error[static-overwrite]: ") and "1 in the baseline" in text
    findings = check(LOSS, WARNS, *baseline, "--fail-on", "warning", exits=[1])["findings"]
    assert {finding["rule"] for finding in findings if finding["fails"]} == {"file-blowup"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"job": "orders_2026-01-30"}, {"job": "orders_2026-02-17"}),
        ({"job": "orders Fri Jan 30 02:00:00 UTC 2026"}, {"job": "orders Tue Feb 17 03:15:09 UTC 2026"}),
        ({"job": "orders_1769738400.25"}, {"job": "orders_1771298109.875"}),
        ({"target": "/lake/20260130/o"}, {"target": "/lake/20260217/o"}),
        ({"target": "/tmp/tmpk3x_9abq/o"}, {"target": "/tmp/tmpzzyqwert/o"}),
    ],
)
def test_a_fingerprint_survives_a_rerun(before, after, tmp_path):
    baseline = accept(tmp_path, harmful(tmp_path / "first", **before))
    rerun = harmful(tmp_path / "second", log=renumbered(18), **after)
    assert check(rerun, *baseline, exits=[0])["findings"][0]["in_baseline"]


@pytest.mark.parametrize(
    "change", [{"target": "/data/lake/orders2"}, {"target": "/data/mart/orders"}, {"job": "other"}]
)
def test_a_neighbour_of_a_known_finding_fails(change, tmp_path):
    baseline = accept(tmp_path, harmful(tmp_path / "first"))
    check(harmful(tmp_path / "second", **change), *baseline, exits=[1])


def test_a_finding_that_got_worse_fails(tmp_path):
    baseline = accept(tmp_path, LOSS, *settings(tmp_path, "rules: {static-overwrite: warning}"))
    check(LOSS, *baseline, exits=[1])


def test_an_accepted_risk_does_not_hide_the_loss_when_it_comes(tmp_path):
    risk = harmful(tmp_path / "risk")
    check(LOSS, *accept(tmp_path, risk), exits=[1])
    check(risk, *accept(tmp_path, LOSS), exits=[0])


def test_a_retry_does_not_turn_the_gate_green(tmp_path):
    for attempt in range(3):
        log = harmful(tmp_path / f"attempt{attempt}", log=renumbered(attempt))
        findings = check(log, "--db", tmp_path / "db", exits=[1])["findings"]
        assert [(finding["rule"], finding["basis"]) for finding in findings] == [("static-overwrite", "inferred")]


def test_a_rolled_log_without_its_events_is_no_pass(tmp_path):
    saved(tmp_path / "logs" / "whole", next(CLEAN.iterdir()).read_bytes())
    saved(tmp_path / "logs" / "eventlog_v2_local-1700000000001" / "appstatus_local-1700000000001", b"")
    stderr = sparkwright("check", tmp_path / "logs", "--fail-on", "never", exits=[3]).stderr
    assert "eventlog_v2_local-1700000000001: holds no Spark event log" in stderr


def test_the_settings_can_name_the_baseline(tmp_path):
    config = settings(tmp_path, "baseline: baseline.json")
    assert "baseline.json: No such file" in sparkwright("check", LOSS, *config, exits=[2]).stderr
    accept(tmp_path, LOSS, *config)
    check(LOSS, *config, exits=[0])
    check(LOSS, *config, "--no-baseline", exits=[1])


def test_a_baseline_reads_the_same_however_it_was_saved(tmp_path):
    baseline = accept(tmp_path, LOSS)
    text = baseline[1].read_text()
    forms = [
        ("\ufeff" + text.replace("\n", "\r\n")).encode(),
        text.encode("utf-16"),
        json.dumps(json.loads(text), sort_keys=True, separators=(",", ":")).encode(),
        json.dumps(json.loads(text), indent="\t").encode(),
        text.upper().encode(),
    ]
    for form in forms:
        baseline[1].write_bytes(form)
        check(LOSS, *baseline, exits=[0], env={"LC_ALL": "tr_TR.UTF-8", "TZ": "Pacific/Kiritimati"})


def test_a_broken_baseline_is_refused(tmp_path):
    baseline = accept(tmp_path, LOSS)
    text = baseline[1].read_text()
    faults = {
        "": ":1: not a baseline",
        json.dumps(check(LOSS)): ":1: not a baseline",
        text[: len(text) // 2]: "not valid JSON",
        text.replace('  "findings"', '<<<<<<< HEAD\n  "findings"'): ":4: ",
        text.replace(": 1,", ": 2,", 1): ":2: a baseline of format 2",
        text.replace('"fingerprint": "', '"fingerprint": "x'): ":4: an entry needs a fingerprint",
    }
    for content, message in faults.items():
        baseline[1].write_text(content)
        assert message in sparkwright("check", CLEAN, *baseline, exits=[2]).stderr


def test_no_output_replaces_the_baseline(tmp_path):
    baseline = accept(tmp_path, LOSS)
    before = baseline[1].read_bytes()
    for option in "--output", "--also":
        assert "would replace" in sparkwright("check", LOSS, *baseline, option, baseline[1], exits=[2]).stderr
    assert baseline[1].read_bytes() == before


def test_a_baseline_replaces_only_a_baseline(tmp_path):
    accept(tmp_path, CLEAN)
    check(LOSS, *accept(tmp_path, LOSS), exits=[0])
    log = harmful(tmp_path / "log")
    before = log.read_bytes()
    assert "not a baseline" in sparkwright("check", "--write-baseline", log, CLEAN, exits=[2]).stderr
    assert log.read_bytes() == before


def test_many_notes_or_known_findings_do_not_bury_the_summary(tmp_path):
    rule = own_rule(
        tmp_path,
        """
        SELECT run, 'note' AS severity, 'observed' AS basis, 'remark' AS message, 't' || value AS target
        FROM judged_run, json_each('[1, 2, 3, 4, 5, 6]')
        """,
    )
    text = sparkwright("check", CLEAN, *rule, exits=[0]).stdout
    assert text.count(": remark") == 3 and "note[mine]: 9 more" in text and "12 notes in 2 runs" in text
    assert sparkwright("check", CLEAN, *rule, "--fail-on", "note", exits=[1]).stdout.count(": remark") == 12
    text = sparkwright("check", CLEAN, *rule, *accept(tmp_path, CLEAN, *rule), exits=[0]).stdout
    assert text.count(": remark") == 10 and "known: 2 more" in text


def waiver(folder, subject, rule="static-overwrite"):
    return settings(folder, f"waivers:\n  - {{rule: {rule}, reason: one day is all it holds, {subject}}}\n")


@pytest.mark.parametrize("subject", ["job: orders_daily", "target: lake/orders", "job: '*', expires: 2999-12-31"])
def test_a_waived_finding_stays_visible(subject, tmp_path):
    text = sparkwright("check", LOSS, *waiver(tmp_path, subject), exits=[0]).stdout
    assert text.startswith("waived error[static-overwrite]: ")
    assert "\n  waived  one day is all it holds\n" in text and "notice" not in text


@pytest.mark.parametrize(
    ("subject", "rule", "notice"),
    [
        ("target: /data/lake/order", "static-overwrite", "for /data/lake/order was not used"),
        ("target: /data/lake", "static-overwrite", "for /data/lake was not used"),
        ("job: other, target: orders", "static-overwrite", "for other on orders was not used"),
        ("job: orders_daily", "append-retry", "for orders_daily was not used"),
        ("job: orders_daily, expires: 2020-01-31", "static-overwrite", "for orders_daily expired on 2020-01-31"),
    ],
)
def test_a_waiver_that_does_not_hold_is_reported(subject, rule, notice, tmp_path):
    config = waiver(tmp_path, subject, rule)
    assert check(LOSS, *config, exits=[1])["summary"]["notices"] == [f"{config[1]}:2: the waiver of {rule} {notice}"]


def test_a_slip_in_an_append_only_target_is_reported(tmp_path):
    config = settings(tmp_path, "targets: {append-only: [ordrs, orders]}")
    notices = check(CLEAN, *config, exits=[1])["summary"]["notices"]
    assert notices == [f"{config[1]}: the append-only target ordrs matches nothing in the logs"]


def test_a_loss_beside_a_waived_target_fails(tmp_path):
    logs = [harmful(tmp_path / "a"), harmful(tmp_path / "b", target="/data/lake/orders_eu", log=renumbered(1))]
    findings = check(*logs, *waiver(tmp_path, "target: /data/lake/orders"), exits=[1])["findings"]
    assert [finding["target"] for finding in findings if finding["fails"]] == ["file:/data/lake/orders_eu"]


def test_a_baseline_does_not_outlive_a_waiver(tmp_path):
    baseline = accept(tmp_path, LOSS, *waiver(tmp_path, "job: orders_daily"))
    check(LOSS, *baseline, exits=[1])


def over(document):
    return {f["evidence"]["measure"]: f["evidence"] for f in document["findings"] if f["rule"] == "budget"}


def test_each_measure_has_a_budget(tmp_path):
    logs = [FIXTURES / "cases/spark-3.5.5/slow-spill/logs", FIXTURES / "slow/late-task-failures/logs", LARGE]
    limits = (
        "budgets:\n  - {{run-time: {}, core-hours: {}, shuffle: {}, spill: {}, files-written: {}, failed-tasks: {}}}"
    )
    tight = over(check(*logs, *settings(tmp_path, limits.format("2s", 0.0001, "1 KiB", "1 MB", 10, 0)), exits=[1]))
    assert len(tight) == 6
    assert (tight["run-time"]["limit"], tight["spill"]["limit"], tight["failed-tasks"]["measured"]) == (2000, 2**20, 3)
    assert not over(check(*logs, *settings(tmp_path, limits.format("1 h", 9, "1 TiB", "1t", '"1,000"', 3))))


def test_a_jobs_own_budget_replaces_the_one_for_all(tmp_path):
    config = settings(tmp_path, "budgets:\n  - files-written: 1\n  - {job: orders_d*, files-written: 5000}")
    check(LARGE, *config, exits=[0])
    config = settings(tmp_path, "budgets:\n  - files-written: 1\n  - {job: other, files-written: 5000}")
    assert "the budget for other matches no job" in check(LARGE, *config, exits=[1])["summary"]["notices"][0]


def test_a_budget_takes_a_severity_and_a_waiver(tmp_path):
    budget = "budgets: [{files-written: 1}]\n"
    assert "budget" in rules_of(check(LARGE, *settings(tmp_path, budget + "rules: {budget: warning}"), exits=[0]))
    assert "budget" not in rules_of(check(LARGE, *settings(tmp_path, budget + "rules: {budget: off}"), exits=[0]))
    check(LARGE, *settings(tmp_path, budget + "waivers: [{rule: budget, job: '*', reason: a backfill}]"), exits=[0])


def test_a_known_overrun_cannot_grow_unseen(tmp_path):
    config = settings(tmp_path, "budgets: [{files-written: 0}]")
    baseline = accept(tmp_path, SMALL, *config)
    check(SMALL, *config, *baseline, exits=[0])
    check(LARGE, *config, *baseline, exits=[1])


def test_a_budget_against_the_baseline_file(tmp_path):
    config = settings(tmp_path, "budgets: [{files-written: +20%, core-hours: +0%}]")
    assert "it needs --baseline" in check(SMALL, *config, exits=[3])["summary"]["inconclusive"][0]
    baseline = accept(tmp_path, SMALL, *config)
    check(SMALL, *config, *baseline, exits=[0])
    evidence = over(check(LARGE, *config, *baseline, exits=[1]))["files-written"]
    assert evidence["limit"] == pytest.approx(1.2 * evidence["baseline"])
    unknown = check(harmful(tmp_path / "log", job="new"), *config, *baseline, "--fail-on", "never", exits=[3])
    assert "no figure for it" in unknown["summary"]["inconclusive"][0]


def test_a_budget_against_a_log_or_a_stored_run(tmp_path):
    store = ["--db", tmp_path / "db"]
    good = check(*store, SMALL)["runs"][0]
    saved(tmp_path / "good", next(SMALL.iterdir()).read_bytes())
    for against, options in ("good", []), (good["app_id"], store), (good["run_id"], store):
        config = settings(tmp_path, f"budgets: [{{against: '{against}', files-written: +20%}}]")
        assert over(check(LARGE, *config, *options, exits=[1]))
        check(SMALL, *config, *options, exits=[0])
    config = settings(tmp_path, "budgets: [{against: gone, files-written: +20%}]")
    assert ':1: "gone" is neither' in sparkwright("check", SMALL, *config, exits=[2]).stderr
