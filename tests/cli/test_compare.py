import json

import pytest
from support import FIXTURES, case, query, sparkwright


def advice(name):
    """A run with a fault, and the same job after the advice was taken."""
    return sorted((FIXTURES / "advice" / name / "logs").iterdir())


def slow(name):
    return FIXTURES / "slow" / name / "logs"


def compare(*args):
    return json.loads(sparkwright("compare", "--format", "json", *args).stdout)


def test_a_run_does_not_differ_from_itself():
    document = compare(slow("recomputed"), slow("recomputed"))
    assert document["summary"]["change"] == "about as long"
    assert document["summary"]["likely_cause"] is None
    assert document["plans"] == document["settings"] == []
    assert all(one["id"]["before"] == one["id"]["after"] for one in document["queries"] + document["stages"])
    assert {figure["change"] for figure in document["figures"]} == {0}


def test_queries_and_stages_match_though_their_ids_differ():
    before, after = advice("hot-key")
    document = compare(before, after)
    assert [(one["id"], one["status"]) for one in document["queries"]] == [({"before": 1, "after": 2}, "same")]
    sql = "SELECT task_ms, duration_max_ms FROM stages ORDER BY task_ms DESC"
    for side, log in (("before", before), ("after", after)):
        stages = [(stage["task_ms"][side], stage["slowest_task_ms"][side]) for stage in document["stages"]]
        assert stages == [tuple(row.values()) for row in query(sql, log)]


def test_a_changed_join_is_named_with_its_setting():
    document = compare(slow("broadcast-on"), slow("broadcast-off"))
    counts = {change["operator"]: change["count"] for change in document["plans"]}
    assert counts["BroadcastHashJoin"] == {"before": 1, "after": 0}
    assert counts["SortMergeJoin"] == {"before": 0, "after": 1}
    assert {one["key"]: one["after"] for one in document["settings"]}["spark.sql.autoBroadcastJoinThreshold"] == "-1"
    assert "spark.sql.autoBroadcastJoinThreshold went from its default to -1" in document["summary"]["likely_cause"]


def test_a_long_setting_is_cut_in_the_text_and_whole_in_json():
    runs = case("slow-skew"), case("slow-skew", "4.1.2")
    assert max(len(one["after"] or "") for one in compare(*runs)["settings"]) > 500
    assert max(map(len, sparkwright("compare", *runs).stdout.splitlines())) < 200


def test_the_text_leads_with_the_change():
    lines = sparkwright("compare", *advice("skewed-join")).stdout.splitlines()
    assert lines[0] == "after took 5.2 s, against 7.7 s before: 32% shorter"
    assert ["4", "→", "5", "SortMergeJoin(skew=true)", "0", "→", "1"] in [line.split() for line in lines]


def test_runs_are_named_by_log_by_id_or_not_at_all(tmp_path):
    before, after = advice("tiny-shuffle")
    store = tmp_path / "spark.db"
    expected = compare(before, after)
    assert compare(before.parent) == expected
    sparkwright("ingest", "--db", store, before)
    assert compare("--db", store, before.stem, after) == expected
    assert compare("--db", store, before, expected["summary"]["after"]["run_id"]) == expected


def test_a_job_is_compared_with_its_previous_run(tmp_path):
    sparkwright("ingest", "--db", tmp_path / "spark.db", case("append-rerun"), *advice("hot-key"))
    runs = query("SELECT run_id, workload FROM runs ORDER BY started_at", case("append-rerun"))
    summary = compare("--db", tmp_path / "spark.db", "--job", runs[-1]["workload"])["summary"]
    assert [summary["before"]["run_id"], summary["after"]["run_id"]] == [run["run_id"] for run in runs]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "no earlier run"), (["nope", "nope"], "nope: no such log, and no such run"), (["a", "b", "c"], "two runs")],
)
def test_bad_arguments_are_explained(tmp_path, arguments, message):
    sparkwright("ingest", "--db", tmp_path / "spark.db", slow("even"))
    assert message in sparkwright("compare", "--db", tmp_path / "spark.db", *arguments, exits=[2]).stderr
