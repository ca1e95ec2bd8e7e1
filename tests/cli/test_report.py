import csv
import io
import json
import os
import pty
import re
import subprocess

import pytest
from history import HOSTILE, hostile_logs, write_logs
from support import BINARY, FIXTURES, case, check, query, sparkwright

SKEW = case("slow-skew")


def report(*args):
    return json.loads(sparkwright("report", "--format", "json", *args).stdout)


def test_the_page_is_one_file_that_names_nothing_to_load(tmp_path):
    sparkwright("report", "-o", tmp_path / "run.html", SKEW)
    page = (tmp_path / "run.html").read_text()
    assert "default-src 'none'" in page
    assert not re.search(r"<(link|img|iframe)\b|\bsrc=|@import|url\(", page)
    assert json.loads(re.search(r'id="document">(.*?)</script>', page, re.S)[1]) == report(SKEW)


def test_it_holds_what_explain_and_check_say():
    document = report(SKEW)
    explained = json.loads(sparkwright("explain", "--format", "json", SKEW).stdout)
    assert document["explain"]["verdict"] == explained["verdict"]
    assert document["explain"]["parts"] == explained["parts"]
    assert document["findings"] == check(SKEW)["findings"] != []


def test_the_charts_add_up_to_the_tasks():
    document, tasks = report(SKEW), query("SELECT stage_id, duration_ms FROM tasks", SKEW)
    for stage in document["stages"]:
        assert sum(stage["histogram"]["counts"]) == sum(task["stage_id"] == stage["stage_id"] for task in tasks)
    running = document["activity"]["running"]
    area = sum(running) / len(running) * document["explain"]["run"]["duration_ms"]
    assert area == pytest.approx(sum(task["duration_ms"] for task in tasks), rel=0.002)


def test_a_write_has_its_target_before_and_after():
    (write,) = report(case("one-day-overwrite"))["writes"]
    assert (write["partitions_before"], write["partitions_after"], write["partitions_lost"]) == (30, 1, 29)


def test_settings_include_what_the_session_changed():
    settings = report(case("dynamic-session"))["settings"]
    assert [one["value"] for one in settings if one["queries"] and "partitionOverwriteMode" in one["key"]] == [
        "dynamic"
    ]


def test_a_pruned_run_keeps_its_stages(tmp_path):
    sparkwright("ingest", "--db", tmp_path / "spark.db", SKEW)
    sparkwright("prune", "--db", tmp_path / "spark.db", "--before", "2100-01-01")
    stages = report("--db", tmp_path / "spark.db")["stages"]
    assert stages == [
        {key: value for key, value in stage.items() if key != "histogram"} for stage in report(SKEW)["stages"]
    ]


@pytest.mark.parametrize(
    ("log", "headings"),
    [
        (SKEW, ["Findings", "Longest stages", "Hot path of query 0", "What if", "Settings"]),
        (case("one-day-overwrite"), ["Findings", "Writes"]),
        (case("append-rerun"), ["Against the usual run"]),
        (FIXTURES / "slow" / "failed-job" / "logs", ["Errors"]),
    ],
)
def test_markdown_has_the_same_parts(log, headings, tmp_path):
    sparkwright("report", "-o", tmp_path / "run.md", log)
    text = (tmp_path / "run.md").read_text()
    assert set(headings) <= set(re.findall(r"^## (.*)", text, re.M))
    assert all(finding["fix"] in text for finding in report(log)["findings"])


def test_a_page_is_not_poured_into_a_terminal():
    reader, terminal = pty.openpty()
    result = subprocess.run([BINARY, "report", SKEW], stdout=terminal, stderr=subprocess.PIPE, text=True)
    os.close(reader)
    os.close(terminal)
    assert (result.returncode, "-o report.html" in result.stderr) == (2, True)


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    sparkwright("ingest", "--db", folder / "spark.db", write_logs(folder / "logs", hostile_logs()))
    return lambda command, *args: sparkwright(*command.split(), *args, "--db", folder / "spark.db").stdout


@pytest.mark.parametrize("command", ["plan", "plan --full", "plan --list", "compare", "compare --all"])
def test_log_text_cannot_drive_a_terminal(hostile, command):
    text = hostile(command)
    assert "\\x1b[2J" in text
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", text)


@pytest.mark.parametrize("command", ["report", "weekly --week 2026-W05"])
def test_log_text_stays_text_in_markdown_html_and_json(hostile, command):
    prose = re.sub(r"^(`{3,})\n.*?\n\1$", "", hostile(command, "--format", "markdown"), flags=re.S | re.M)
    assert "onerror" in prose
    assert not re.search(r"(?<!\\)[<\[]|\x1b|^# injected", prose, re.M)
    for table in re.findall(r"(?:^\|.*\n)+", prose, re.M):
        assert len({len(re.findall(r"(?<!\\)\|", line)) for line in table.splitlines()}) == 1
    page = hostile(command, "--format", "html")
    assert (page.count("</script>"), page.count("<img"), page.count("<!--")) == (2, 0, 0)
    assert json.dumps(HOSTILE)[1:-1] in json.dumps(json.loads(hostile(command, "--format", "json")))


@pytest.mark.parametrize("table", ["workloads", "owners", "queues", "damage", "findings", "failures"])
def test_csv_cells_are_never_formulas(hostile, table):
    rows = list(csv.reader(io.StringIO(hostile("weekly --week 2026-W05 --format csv --table", table))))
    assert len({len(row) for row in rows}) == 1
    formulas = [cell for row in rows for cell in row if cell.lstrip("'").startswith("=1+1")]
    assert formulas and all(cell.startswith("'") for cell in formulas)
