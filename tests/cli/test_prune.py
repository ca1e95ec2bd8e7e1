import pytest
from logs import contents, ingest, renumbered, select, write
from support import case, sparkwright

KEPT = {"tasks", "tasks_pruned"}
TASKS_BY_RUN = "SELECT tasks_pruned, (SELECT count(*) FROM tasks WHERE run_id = r.run_id) > 0 FROM runs AS r"


@pytest.fixture
def store(tmp_path):
    """One run on each of 2, 3 and 4 January 2027."""
    ingest(tmp_path / "s.db", write(tmp_path / "logs", {str(day): renumbered(day) for day in range(3)}))
    return tmp_path / "s.db"


def prune(store, *options, exits=(0,)):
    return sparkwright("prune", "--db", store, *options, exits=exits)


def test_drops_the_tasks_of_older_runs_and_nothing_else(store):
    before = contents(store, without=KEPT)
    [(tasks,)] = select(store, "SELECT count(*) / 3 FROM tasks")
    assert prune(store, "--before", "2027-01-04").stdout.startswith(f"{2 * tasks} tasks of 2 runs dropped")
    assert select(store, f"{TASKS_BY_RUN} ORDER BY started_at") == [(1, 0), (1, 0), (0, 1)]
    assert contents(store, without=KEPT) == before
    assert prune(store, "--before", "2027-01-04").stdout.startswith("0 tasks of 0 runs")


def test_pruned_logs_are_not_read_again(store, tmp_path):
    prune(store, "--before", "2028-01-01")
    assert ingest(store, tmp_path / "logs")["unchanged"] == 3


def test_rules_say_the_same_without_tasks(tmp_path):
    cases = ["slow-skew", "slow-spill", "slow-tiny-tasks", "slow-single-task", "append-rerun", "scattered-write"]
    ingest(tmp_path / "s.db", *map(case, cases))
    before = contents(tmp_path / "s.db", without=KEPT)
    size = (tmp_path / "s.db").stat().st_size
    weekly = ["weekly", "--db", tmp_path / "s.db", "--format=json", "--week=2026-W53"]
    report = sparkwright(*weekly).stdout
    prune(tmp_path / "s.db", "--before", "2100-01-01", "--shrink")
    assert sparkwright(*weekly).stdout == report and "append-retry" in report
    assert (tmp_path / "s.db").stat().st_size < size
    # A merge judges every run anew.
    sparkwright("merge", "--db", tmp_path / "again.db", tmp_path / "s.db")
    assert contents(tmp_path / "again.db", without=KEPT) == before


@pytest.mark.parametrize("order", [("s.db", "full.db"), ("full.db", "s.db")])
def test_a_merge_keeps_the_tasks_that_either_store_has(store, tmp_path, order):
    ingest(tmp_path / "full.db", tmp_path / "logs")
    prune(store, "--before", "2028-01-01")
    sparkwright("merge", "--db", tmp_path / "all.db", *(tmp_path / name for name in order))
    assert contents(tmp_path / "all.db") == contents(tmp_path / "full.db")


def test_needs_a_date_and_a_store_that_exists(store, tmp_path):
    before = contents(store)
    assert "--before" in prune(store, exits=(2,)).stderr
    assert "last spring" in prune(store, "--before", "last spring", exits=(2,)).stderr
    assert "missing.db" in prune(tmp_path / "missing.db", "--before", "90d", exits=(2,)).stderr
    assert contents(store) == before and not (tmp_path / "missing.db").exists()
