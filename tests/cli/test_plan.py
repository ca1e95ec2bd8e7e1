import json

from support import FIXTURES, case, decoded, query, sparkwright

JOIN = min((FIXTURES / "advice" / "skewed-join" / "logs").iterdir())


def plan(*args, **options):
    return json.loads(sparkwright("plan", "--format", "json", *args, **options).stdout)


def test_the_tree_is_the_final_adaptive_plan_with_its_metrics():
    after_skew_handling = max(JOIN.parent.iterdir())
    lines = sparkwright("plan", after_skew_handling).stdout.splitlines()
    assert any("isFinalPlan=true" in line for line in lines)
    assert next(line for line in lines if "SortMergeJoin(skew=true)" in line).split()[0] == "3,200,000"
    exchanges = [line.split()[:3] for line in lines if " Exchange " in line]
    assert exchanges == [["3,200,000", "17", "MiB"], ["1,000", "13", "KiB"]]


def test_the_hot_path_runs_from_the_root_to_the_large_side_of_the_join():
    hot = [operator for operator in plan(JOIN)["operators"] if operator["hot"]]
    assert [operator["parent_id"] for operator in hot] == [None, *(operator["id"] for operator in hot[:-1])]
    assert (hot[-1]["name"], hot[-1]["rows"]) == ("Range", 3_200_000)
    assert sparkwright("plan", JOIN).stdout.count("● ") - 1 == sum(not operator["wrapper"] for operator in hot)


def test_the_hot_path_passes_by_a_small_broadcast():
    hot = [operator for operator in plan(FIXTURES / "slow" / "broadcast-on")["operators"] if operator["hot"]]
    assert (hot[-1]["name"], hot[-1]["rows"]) == ("Range", 12_000_000)


def test_each_stage_counts_once():
    document = plan(JOIN)
    assert sum(operator["stage_task_ms"] or 0 for operator in document["operators"]) == document["task_ms"]


def test_the_default_query_is_the_one_whose_tasks_took_longest():
    log = FIXTURES / "slow" / "recomputed" / "logs"
    listed = plan("--list", log)["queries"]
    assert len(listed) == len(query("SELECT 1 FROM executions", log)) > 1
    assert plan(log)["execution_id"] == max(listed, key=lambda one: one["task_ms"])["execution_id"]
    assert plan("--query", listed[-1]["execution_id"], log)["task_ms"] == listed[-1]["task_ms"]


def test_full_shows_every_metric():
    assert "shuffle records written: 3,200,000" in sparkwright("plan", "--full", JOIN).stdout


def test_a_plan_of_spark_2_has_its_rows():
    assert any(operator["rows"] for operator in plan(case("full-refresh", "2.4.6"))["operators"])


def test_a_missing_query_points_to_the_list():
    assert "has no query 99; `plan --list`" in sparkwright("plan", "--query", 99, JOIN, exits=[2]).stderr


def test_a_run_without_queries_says_so():
    lines = [line for line in decoded(JOIN).splitlines(keepends=True) if b"sql.execution" not in line]
    assert b"no SQL or DataFrame query" in sparkwright("plan", "-", input=b"".join(lines), exits=[2]).stderr
