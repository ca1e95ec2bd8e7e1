"""What a log's events become in the store."""

import collections
import json

import logs
import pytest
import synthetic
from support import FIXTURES, case, query, sparkwright


def events(data):
    return [json.loads(line) for line in data.splitlines()]


def as_log(events):
    return "".join(json.dumps(event, separators=(",", ":")) + "\n" for event in events).encode()


def rows(sql, data, **options):
    return query(sql, "-", input=data, **options)


@pytest.mark.parametrize("name", ["slow-spill", "append-after-failure", "scattered-write"])
def test_stage_totals_equal_the_sums_of_their_task_events(name):
    data = logs.plain(min(case(name).iterdir()))
    expected = collections.defaultdict(collections.Counter)
    for event in events(data):
        if event["Event"] == "SparkListenerTaskEnd":
            metrics = event.get("Task Metrics", {})
            expected[event["Stage ID"]].update(
                tasks=1,
                run_time_ms=metrics.get("Executor Run Time", 0),
                disk_spill_bytes=metrics.get("Disk Bytes Spilled", 0),
                output_records=metrics.get("Output Metrics", {}).get("Records Written", 0),
            )
    sums = "stage_id, {0} AS tasks, {1}(run_time_ms) AS run_time_ms, {1}(disk_spill_bytes) AS disk_spill_bytes, "
    sums += "{1}(output_records) AS output_records"
    for sql in (
        f"SELECT {sums.format('tasks_succeeded + tasks_failed + tasks_killed', '')} FROM stages",
        f"SELECT {sums.format('count(*)', 'total')} FROM tasks GROUP BY stage_id",
    ):
        assert {row.pop("stage_id"): row for row in rows(sql, data)} == {id: dict(row) for id, row in expected.items()}


def test_the_final_adaptive_plan_is_stored_with_its_metrics():
    plan = query("SELECT name, detail, rows, metrics FROM operators ORDER BY execution_id", case("gathered-write"))
    assert "AdaptiveSparkPlan isFinalPlan=true" in [row["detail"] for row in plan]
    write = next(row for row in plan if row["name"] == "Execute InsertIntoHadoopFsRelationCommand")
    assert write["rows"] == json.loads(write["metrics"])["number of output rows"]["total"] > 0


@pytest.mark.threads
def test_the_store_is_the_same_on_any_number_of_threads(tmp_path):
    large = tmp_path / "large"
    large.write_text("".join(synthetic.lines(tasks=6000, stages=3)))
    stores = []
    for threads in (1, 2, 7):
        logs.ingest(tmp_path / f"{threads}.db", large, FIXTURES / "delta", "--threads", threads)
        stores.append(logs.contents(tmp_path / f"{threads}.db"))
    assert len(stores[0]["tasks"]) > 6000
    assert stores[0] == stores[1] == stores[2]


def test_reading_a_log_again_changes_nothing(tmp_path):
    logs.ingest(tmp_path / "s.db", "-", input=logs.plain())
    before = logs.contents(tmp_path / "s.db")
    assert logs.ingest(tmp_path / "s.db", "-", input=logs.plain()).get("stored", 0) == 0
    assert logs.contents(tmp_path / "s.db") == before


@pytest.mark.parametrize("order", [("half", "whole"), ("whole", "half")])
def test_of_two_copies_of_a_run_the_more_complete_stays(tmp_path, order):
    logs.write(tmp_path, {"half": logs.split(logs.plain(), 2)[0], "whole": logs.plain()})
    for name in order:
        logs.ingest(tmp_path / "both.db", tmp_path / name, exits=(0, 3))
    logs.ingest(tmp_path / "clean.db", tmp_path / "whole")
    assert logs.contents(tmp_path / "both.db") == logs.contents(tmp_path / "clean.db")


def test_one_application_id_at_two_start_times_is_two_runs():
    later = logs.renumbered(1).replace(b"local-1799004068374", logs.APP_ID.encode())
    sql = "SELECT count(DISTINCT run_id) AS runs, count(DISTINCT app_id) AS ids FROM runs"
    assert rows(sql, logs.plain() + later) == [{"runs": 2, "ids": 1}]


def test_unknown_events_and_fields_are_ignored():
    changed = [{**event, "Vendor": {"Stage ID": [99, {"Event": "x"}]}} for event in events(logs.plain())]
    changed.insert(8, {"Event": "com.example.Heartbeat", "Job ID": 5})
    sql = "SELECT * FROM stages"
    assert rows(sql, as_log(changed)) == rows(sql, logs.plain())


@pytest.mark.parametrize("line", [b'{"Event":"SparkListenerTaskEnd","Stage', b"\0" * 40, b"[1]", b'{"a":1}'])
def test_a_damaged_line_is_skipped_counted_and_named(tmp_path, line):
    lines = logs.plain().splitlines()
    (tmp_path / "log").write_bytes(b"\n".join([*lines[:9], line, *lines[9:]]))
    sql = "SELECT log_state, skipped_lines, events FROM runs"
    result = sparkwright("query", "--format", "json", sql, tmp_path / "log", exits=(0, 3))
    assert json.loads(result.stdout) == [{"log_state": "damaged", "skipped_lines": 1, "events": len(lines)}]
    assert f"{tmp_path / 'log'}:10: skipped" in result.stderr


@pytest.mark.parametrize("lost", ["TaskStart", "TaskEnd", "StageSubmitted", "JobStart", "JobEnd"])
def test_events_that_spark_dropped_are_counted(lost):
    kept = events(logs.plain())
    assert rows("SELECT dropped_events FROM runs", as_log(kept)) == [{"dropped_events": 0}]
    kept.remove(next(event for event in kept if event["Event"] == f"SparkListener{lost}"))
    assert rows("SELECT dropped_events FROM runs", as_log(kept)) == [{"dropped_events": 1}]


def test_a_job_that_spark_ends_twice_is_no_loss():
    doubled = events(logs.plain())
    doubled.insert(-1, next(event for event in doubled if event["Event"] == "SparkListenerJobEnd"))
    assert rows("SELECT dropped_events FROM runs", as_log(doubled)) == [{"dropped_events": 0}]


def test_a_plan_is_the_same_whatever_the_order_of_its_keys():
    data = logs.plain(min(case("gathered-write").iterdir()))
    ordered = "".join(json.dumps(event, sort_keys=True) + "\n" for event in events(data)).encode()
    sql = "SELECT * FROM operators ORDER BY execution_id, operator_id"
    assert rows(sql, ordered) == rows(sql, data)
    assert any(row["metrics"] for row in rows(sql, data))


@pytest.mark.parametrize(
    ("name", "settings", "session"),
    [
        ("orders", {}, "batch"),
        ("PySparkShell", {}, "interactive"),
        ("Thrift JDBC/ODBC Server", {}, "interactive"),
        ("orders", {"spark.repl.class.outputDir": "/tmp/repl-1"}, "interactive"),
    ],
)
def test_a_shell_is_known_by_its_name_or_its_compiler(name, settings, session):
    changed = events(logs.plain())
    next(event for event in changed if "App Name" in event)["App Name"] = name
    next(event for event in changed if "Spark Properties" in event)["Spark Properties"].update(settings)
    assert rows("SELECT session FROM timeline", as_log(changed)) == [{"session": session}]


def test_text_that_is_not_utf8_is_repaired():
    data = "".join(synthetic.lines(tasks=1)).encode().replace(b'"synthetic"', b'"caf\xe9 \\ud800 \\ud83d\\ude00"')
    assert rows("SELECT name FROM runs", data) == [{"name": "caf\ufffd \ufffd \U0001f600"}]


@pytest.mark.parametrize(("begun", "size"), [("app.inprogress", 200), ("eventlog_v2_app/events_1_app", 0)])
def test_a_log_that_was_met_at_its_very_start_is_not_counted_as_skipped_later(tmp_path, begun, size):
    store, folder = tmp_path / "s.db", logs.write(tmp_path / "logs", {begun: logs.plain()[:size]})
    logs.ingest(store, folder, case("full-refresh"), exits=(3,))
    assert logs.select(store, "SELECT * FROM skipped_logs")
    (folder / begun).rename(folder / begun.removesuffix(".inprogress")).write_bytes(logs.plain())
    logs.ingest(store, folder)
    assert logs.select(store, "SELECT * FROM skipped_logs") == []


def test_a_skipped_log_is_remembered_until_it_is_read(tmp_path):
    store, log = tmp_path / "s.db", tmp_path / "log"
    log.write_bytes(logs.plain().splitlines(keepends=True)[0])
    logs.ingest(store, log, case("full-refresh"), exits=(3,))
    assert [message.split(": ")[0] for (message,) in logs.select(store, "SELECT message FROM skipped_logs")] == [
        str(log)
    ]
    log.write_bytes(logs.plain())
    logs.ingest(store, log)
    assert logs.select(store, "SELECT * FROM skipped_logs") == []
