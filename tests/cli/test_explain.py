"""The post-mortem, and what holds across the slow-job rules."""

import json
import re

import pytest
from logs import plain
from support import FIXTURES, case, check, query, sparkwright

SLOW = FIXTURES / "slow"
EXECUTORS = FIXTURES / "executors"


def explain(*args, exits=(0,), **options):
    return json.loads(sparkwright("explain", "--format", "json", *args, exits=exits, **options).stdout)


def text(*args, **options):
    return sparkwright("explain", *args, **options).stdout


def log_of(folder):
    return plain(min(folder.iterdir()))


def saved(tmp_path, data, name="log"):
    (tmp_path / name).write_bytes(data)
    return tmp_path / name


def shifted(data, days, stretch=1):
    """The same run on another day, with every moment `stretch` times as far from the first."""
    first = min(int(moment) for moment in re.findall(rb'":(1\d{12})\b', data))
    return re.sub(
        rb'(?<=":)1\d{12}\b',
        lambda moment: b"%d" % (first + days * 86_400_000 + (int(moment[0]) - first) * stretch),
        data,
    )


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    path = tmp_path_factory.mktemp("explain") / "s.db"
    sparkwright("ingest", "--db", path, SLOW, EXECUTORS, FIXTURES / "files" / "oversized-file", exits=(0,))
    return path


@pytest.fixture(scope="module")
def documents(store):
    return [explain("--db", store, "--run", run["run_id"]) for run in query("SELECT run_id FROM runs", "--db", store)]


def test_the_parts_add_up_to_the_run(documents):
    assert len(documents) > 40
    for document in documents:
        assert sum(part["duration_ms"] for part in document["parts"]) == document["run"]["duration_ms"]


def test_savings_never_exceed_the_time_that_they_come_from(documents):
    for document in documents:
        won = sum(cause["recoverable_ms"] or 0 for cause in document["causes"])
        assert won <= document["run"]["duration_ms"]
        assert all(cause["fix"] for cause in document["causes"])


def test_fixes_to_one_stage_share_its_time():
    causes = explain(FIXTURES / "files" / "oversized-file" / "logs")["causes"]
    assert len(causes) > 1
    assert causes[0]["recoverable_ms"] == causes[0]["alone_ms"]
    assert all(cause["recoverable_ms"] < cause["alone_ms"] for cause in causes[1:])


def test_a_rule_cannot_promise_more_than_the_run(tmp_path):
    (tmp_path / "boast").mkdir()
    (tmp_path / "boast" / "rule.sql").write_text(
        "/*\nsummary: Boasts\nscope: run\n*/\nSELECT run, 'note' AS severity, 'estimated' AS basis,"
        " 'wins all' AS message, 1000000000 AS evidence_recoverable_ms FROM judged_run"
    )
    document = explain("--rules", tmp_path, case("slow-driver"))
    assert len(document["causes"]) == 2
    assert sum(cause["recoverable_ms"] for cause in document["causes"]) <= document["run"]["duration_ms"]


@pytest.mark.parametrize("version", ["3.5.5", "4.1.2"])
@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("slow-skew", "task-skew"),
        ("slow-single-task", "low-parallelism"),
        ("slow-driver", "driver-gap"),
        ("slow-tiny-tasks", "tiny-tasks"),
        ("slow-spill", "spill"),
    ],
)
def test_the_planted_cause_leads_and_the_simulation_agrees(name, rule, version):
    document = explain(case(name, version))
    cause, model = document["causes"][0], document["what_if"]
    assert cause["rule"] == rule
    assert rule in document["verdict"]
    assert abs(model["model_error"]) < 0.05
    assert model["simulated_ms"] - model["without"][0]["duration_ms"] == pytest.approx(
        cause["recoverable_ms"], rel=0.15
    )


def test_it_fits_one_screen_and_names_the_place():
    page = text(case("slow-skew"))
    assert len(page.splitlines()) <= 30
    assert re.search(r"where +stage 1, query 0, SortAggregate, collect at /jobs/cases.py:\d+", page)


@pytest.mark.parametrize("logs", [case("slow-nothing-wrong"), SLOW / "even", SLOW / "short-run", EXECUTORS / "healthy"])
def test_a_healthy_or_short_run_is_quiet(logs):
    assert explain(logs)["causes"] == []


def test_a_pause_at_a_shell_is_idle_time():
    parts = {part["part"]: part["duration_ms"] for part in explain(SLOW / "notebook-pause")["parts"]}
    assert parts["idle"] > 9000
    assert parts["driver"] < 1000


def test_a_gap_is_placed_between_its_jobs():
    assert re.search(r"between jobs \d+ and \d+", explain(case("slow-driver"))["causes"][0]["details"]["when"])


@pytest.mark.parametrize("logs", [SLOW / "slow-renames", case("slow-driver")])
def test_the_whole_of_a_pause_is_only_the_most_that_a_fix_can_win(logs):
    assert "would win at most" in explain(logs)["verdict"]
    for command in (["explain"], ["check"], ["report", "--format", "markdown"]):
        assert re.search(r"wins\W+at most \d", sparkwright(*command, logs).stdout)


def test_lost_events_put_a_gap_in_doubt_only_where_a_job_could_hide():
    lines = [line for line in log_of(case("slow-driver")).splitlines(keepends=True) if b"TaskStart" not in line]
    data = b"".join(lines)
    assert [finding["rule"] for finding in check("-", input=data)["findings"]] == ["driver-gap"]
    document = check("-", input=data.replace(b'"Job ID":2,', b'"Job ID":9,'))
    assert document["findings"] == []
    assert "driver-gap" in [one["rule"] for one in document["not_checked"]]


def test_the_parts_of_task_time_do_not_exceed_it():
    work = explain(case("slow-tiny-tasks"))["work"]
    assert work["cpu_ms"] + work["overhead_ms"] <= work["task_ms"]


def test_an_attempt_that_was_repeated_is_no_usual_run(tmp_path):
    healthy = log_of(SLOW / "even" / "logs")
    for number in (1, 2):
        attempt = healthy.replace(b'"App ID":', b'"App Attempt ID":"%d","App ID":' % number)
        saved(tmp_path, shifted(attempt, number), f"attempt{number}")
    document = explain(tmp_path)
    assert "attempt 2" in document["caveats"][0]
    assert document["usual"] is None


def test_a_job_that_went_with_its_context_points_to_the_driver(tmp_path):
    data = log_of(SLOW / "failed-job" / "logs")
    assert "stopped under" not in explain(saved(tmp_path, data))["verdict"]
    data = data.replace(b"Job aborted due to stage failure", b"Job 0 cancelled because SparkContext was shut down")
    assert "stopped under a running job" in explain(saved(tmp_path, data))["verdict"]


def test_a_failed_run_leads_with_its_root_error_and_groups_repeats():
    (error,) = explain(SLOW / "failed-job")["errors"]
    assert (error["fatal"], error["tasks"], error["jobs"]) == (1, 12, 1)
    page = text(SLOW / "failed-job")
    assert page.index("RuntimeException: order 7 has no currency") < page.index("Where the time went")
    assert page.count("has no currency") == 1
    assert all(line.strip() in text("--full", SLOW / "failed-job") for line in error["text"].splitlines()[-2:])


def test_a_long_error_is_whole_and_stays_text(tmp_path):
    message = "x" * 3000 + " the end"
    data = log_of(SLOW / "failed-job" / "logs").replace(b"has no currency", b"\\u001b[2J" + message.encode())
    page = text(saved(tmp_path, data))
    assert "\\x1b[2J" + message in page
    assert "\x1b" not in page


def test_errors_that_were_retried_are_not_the_root():
    assert [error["fatal"] for error in explain(SLOW / "late-task-failures")["errors"]] == [0]


def test_a_cut_off_log_says_what_was_running(tmp_path):
    lines = log_of(case("slow-skew")).splitlines(keepends=True)
    last_task = max(number for number, line in enumerate(lines) if b'TaskEnd","Stage ID":1,' in line)
    document = explain(saved(tmp_path, b"".join(lines[:last_task])), exits=(3,))
    assert "Stage 1 had done 23 of its 24 tasks" in document["caveats"][0]


def test_advice_is_never_for_what_is_on():
    def fix(data):
        return check("-", input=data)["findings"][0]["fix"]

    data = log_of(FIXTURES / "advice" / "skewed-join" / "logs")
    off = data.replace(b'"Spark Properties":{', b'"Spark Properties":{"spark.sql.adaptive.enabled":"false",')
    assert "spark.sql.adaptive.enabled=true" in fix(off)
    assert "spark.sql.adaptive.enabled" not in fix(data)
    assert "skewedPartitionThresholdInBytes" in fix(data)


def test_a_waived_cause_is_left_out(tmp_path):
    settings = saved(tmp_path, b"waivers:\n  - {rule: task-skew, job: orders_daily, reason: known}\n", "settings.yml")
    document = explain("--config", settings, case("slow-skew"))
    assert document["causes"] == document["what_if"]["without"] == []


def test_more_cores_never_take_longer_on_even_work():
    sizes = explain(SLOW / "even")["what_if"]["sizes"]
    times = [size["duration_ms"] for size in sizes]
    assert times == sorted(times, reverse=True)
    assert times[0] > 2.5 * times[-1]
    assert [size["count"] for size in sizes if size["current"]] == [4]


def test_the_latest_run_of_a_job_is_set_against_its_usual_ones(tmp_path):
    healthy = log_of(SLOW / "even" / "logs")
    changed = healthy.replace(b'"Spark Properties":{', b'"Spark Properties":{"spark.task.maxFailures":"9",')
    logs = [saved(tmp_path, shifted(healthy, day), f"day{day}") for day in (1, 2, 3)]
    logs.append(saved(tmp_path, shifted(changed, 4, stretch=3), "day4"))
    logs.append(saved(tmp_path, shifted(log_of(SLOW / "short-run" / "logs"), 5), "other"))
    store = tmp_path / "s.db"
    sparkwright("ingest", "--db", store, *logs)

    document = explain("--db", store, "--job", "orders_daily")
    usual = document["usual"]
    duration = usual["measures"][0]
    assert usual["runs"] == 3
    assert (duration["name"], duration["now"], duration["unusual"]) == ("duration", 3 * duration["usual"], 1)
    assert usual["changed_settings"] == [{"key": "spark.task.maxFailures", "now": "9", "before": None}]
    assert "against a usual" in document["verdict"]
    assert "3.0x" in text("--db", store, "--job", "orders_daily")


def test_a_pruned_run_keeps_its_causes(tmp_path):
    store = tmp_path / "s.db"
    sparkwright("ingest", "--db", store, case("slow-skew"))
    sparkwright("prune", "--db", store, "--before", "2100-01-01")
    document = explain("--db", store)
    assert (document["causes"][0]["rule"], document["what_if"]) == ("task-skew", None)
    assert "pruned" in text("--db", store)
