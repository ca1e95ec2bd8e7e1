"""Users' rules: they run like the built-in ones, can do nothing but read, and have cases."""

import pytest
from gate import CLEAN, LOSS, WARNS, own_rule, rules_of, saved, settings
from support import check, query, sparkwright

MANY_TASKS = """
    SELECT run, 'error' AS severity, 'observed' AS basis, format_count(tasks, 'task') AS message,
        tasks AS evidence_tasks, 'too many' AS detail_why
    FROM judged_run JOIN run ON id = run WHERE tasks > :most
"""
THRESHOLD = "thresholds: {most: 30}\n"


def test_a_rule_runs_beside_the_built_in_ones(tmp_path):
    rule = own_rule(tmp_path, MANY_TASKS, THRESHOLD)
    mine, built_in = check(WARNS, *rule, exits=[1])["findings"]
    assert (mine["rule"], mine["details"], built_in["rule"]) == ("mine", {"why": "too many"}, "file-blowup")
    assert "A rule of my own (your own)" in sparkwright("rules", *rule).stdout
    check(WARNS, *settings(tmp_path, "own-rules: rules"), exits=[1])
    check(WARNS, *settings(tmp_path, "own-rules: rules\nrules: {mine: {most: 999}}"), exits=[0])


def test_a_rule_saved_on_windows_runs(tmp_path):
    rule = own_rule(tmp_path, MANY_TASKS, THRESHOLD)
    path = rule[1] / "mine" / "rule.sql"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    check(WARNS, *rule, exits=[1])


@pytest.mark.parametrize("name", ["rules.sql", "rule.sql.txt"])
def test_a_misnamed_rule_is_not_passed_over(name, tmp_path):
    rule = own_rule(tmp_path, MANY_TASKS, THRESHOLD)
    saved(rule[1] / "other" / name, "SELECT 1")
    assert f"other/{name}: a rule's file must be named" in sparkwright("check", CLEAN, *rule, exits=[2]).stderr


def test_a_rule_replaces_or_supersedes_a_built_in_one(tmp_path):
    replacing = own_rule(tmp_path / "a", MANY_TASKS, THRESHOLD, name="file-blowup")
    assert [f["severity"] for f in check(WARNS, *replacing)["findings"] if f["rule"] == "file-blowup"] == ["error"]
    assert rules_of(check(WARNS, *own_rule(tmp_path / "b", MANY_TASKS, THRESHOLD + "supersedes: file-blowup\n"))) == [
        "mine"
    ]


def test_a_rule_that_reads_every_run_stores_each_finding_once(tmp_path):
    rule = own_rule(tmp_path, "SELECT id AS run, 'note' AS severity, 'observed' AS basis, name AS message FROM run")
    for log in sorted(CLEAN.iterdir()):
        sparkwright("ingest", "--db", tmp_path / "db", log, *rule)
    assert rules_of(check("--db", tmp_path / "db", *rule)) == ["mine", "mine"]


@pytest.mark.parametrize(
    ("sql", "header", "message"),
    [
        ("SELECT run,\n  taks AS message FROM judged_run", "", ":6: no such column: taks"),
        ("SELECT run, 1 AS mesage FROM judged_run", "", ':5: unknown column "mesage"; the nearest is "message"'),
        ("SELECT run FROM judged_run WHERE :limit", "", ':5: the header has no threshold for ":limit"'),
        ("SELECT run, 'fatal' AS severity FROM judged_run", "", '"severity" must be note, warning or error'),
        ("SELECT run_id AS run FROM runs", "", '"run" must be the column of that name in judged_run'),
        ("SELECT run, nope FROM judged_run", "needs: stage WHERE 0\n", "no such column: nope"),
        ("SELECT run FROM judged_run", "need: stage\n", ':4: unknown key "need"; the nearest is "needs"'),
        ("SELECT run FROM judged_run", "supersedes: spil\n", ':4: unknown rule "spil"; the nearest is "spill"'),
    ],
)
def test_a_fault_names_the_file_and_the_line(sql, header, message, tmp_path):
    stderr = sparkwright("check", CLEAN, *own_rule(tmp_path, sql, header), exits=[2]).stderr
    assert "mine/rule.sql:" in stderr and message in stderr


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM finding RETURNING run",
        "SELECT run FROM judged_run; DELETE FROM run",
        "ATTACH 'made.db' AS other",
        "VACUUM INTO 'made.db'",
        "PRAGMA journal_mode = OFF",
        "COMMIT",
        "SELECT load_extension('made.so') AS run",
        "SELECT writefile('made.db', 'x') AS run",
    ],
)
def test_a_rule_and_a_query_can_only_read(sql, tmp_path):
    store = ["--db", tmp_path / "db"]
    sparkwright("ingest", *store, LOSS)
    before = query("SELECT * FROM findings", *store)
    sparkwright("check", *store, *own_rule(tmp_path, sql), cwd=tmp_path, exits=[2])
    sparkwright("query", *store, sql, cwd=tmp_path, exits=[2])
    assert query("SELECT * FROM findings", *store) == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["db", "rules"]


ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"


@pytest.mark.parametrize(
    ("sql", "header"),
    [
        (f"{ENDLESS} SELECT max(i) AS run FROM n", ""),
        (f"{ENDLESS} SELECT run, 'note' AS severity, 'observed' AS basis, i AS message FROM n, judged_run", ""),
        ("SELECT run FROM judged_run", f"needs: run WHERE ({ENDLESS} SELECT max(i) FROM n)\n"),
    ],
)
def test_a_rule_is_stopped_at_the_time_limit(sql, header, tmp_path):
    options = [*own_rule(tmp_path, sql, header), *settings(tmp_path, "rule-time-limit: 50 ms")]
    stderr = sparkwright("check", "--db", tmp_path / "db", LOSS, *options, exits=[2]).stderr
    assert "mine/rule.sql: stopped after 50 ms" in stderr
    assert rules_of(check("--db", tmp_path / "db")) == ["static-overwrite"]


@pytest.mark.parametrize(
    ("cases", "status", "message"),
    [
        (f"fires: [{WARNS}]\nquiet: [{{logs: {WARNS}, thresholds: {{most: 999}}}}]", 0, "ok      mine, 2 cases"),
        (f"fires: [{{logs: {WARNS}, thresholds: {{most: 999}}}}]", 1, "cases.yml:1: it did not fire"),
        (f"fires: [{WARNS}]\nquiet: [{WARNS}]", 1, "cases.yml:2: it fired (error): "),
        (f"fires: [{{logs: {WARNS}, severity: note}}]", 1, "the severity is error"),
        (f"fires: [{{logs: {WARNS}, evidence: {{tasks: 1}}}}]", 1, "tasks differs in the evidence"),
        (f"fires: {WARNS}\nnot-checked: {{logs: {WARNS}, thresholds: {{most: 999}}}}", 1, "gave no reason"),
        ("", 1, "no case shows that the rule fires"),
        (f"fires: [{WARNS}]\nquiet: [gone]", 2, "gone: no event log could be read"),
        ("fire: []", 2, 'the nearest is "fires"'),
    ],
)
def test_cases(cases, status, message, tmp_path):
    folder = own_rule(tmp_path, MANY_TASKS, THRESHOLD)[1]
    saved(folder / "mine" / "cases.yml", cases)
    result = sparkwright("rules", "--test", folder, exits=[status])
    assert message in result.stdout + result.stderr


def test_a_rules_page_and_an_unknown_name():
    assert sparkwright("rules", "Static_Overwrite").stdout.startswith("# static-overwrite\n")
    assert 'the nearest is "task-skew"' in sparkwright("rules", "skew", exits=[2]).stderr
