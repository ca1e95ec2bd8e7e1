"""Ingest and merge under kills; ingest on a full disk and past its limits."""

import random
import resource
import shutil
import subprocess
import time

import logs
import pytest
import synthetic
from support import BINARY, FIXTURES, case, query, sparkwright

OLD, NEW = case("full-refresh"), FIXTURES / "cases" / "spark-4.1.2"
GIB = 1 << 30
SIZES = """SELECT run_id, (SELECT count(*) FROM tasks WHERE run_id = runs.run_id),
    (SELECT count(*) FROM operators WHERE run_id = runs.run_id) FROM runs"""


def assert_whole(store, clean_sizes):
    assert logs.select(store, "PRAGMA integrity_check") == [("ok",)]
    if logs.select(store, "SELECT 1 FROM sqlite_master"):
        sizes = logs.select(store, SIZES)
        assert set(sizes) <= clean_sizes
        assert logs.select(store, "SELECT count(*) FROM task") == [(sum(tasks for _, tasks, _ in sizes),)]


@pytest.mark.parametrize("command", ["ingest", "merge"])
def test_killed_at_200_moments_the_store_holds_whole_runs_and_a_rerun_completes_it(tmp_path, command):
    new = sorted(NEW.glob("[ao]*"))
    logs.ingest(tmp_path / "old.db", OLD)
    logs.ingest(tmp_path / "clean.db", OLD, *new)
    inputs = [OLD, *new]
    if command == "merge":
        inputs = [tmp_path / name for name in ("old.db", "0.db", "1.db", "2.db")]
        for share in range(3):
            logs.ingest(tmp_path / f"{share}.db", *new[share::3])
    started = time.monotonic()
    sparkwright(command, "--db", tmp_path / "timed.db", *inputs)
    duration = time.monotonic() - started
    clean, clean_sizes = logs.contents(tmp_path / "clean.db"), set(logs.select(tmp_path / "clean.db", SIZES))
    chance, kills = random.Random(1), 0
    while kills < 200:
        store = tmp_path / "killed" / "s.db"
        shutil.rmtree(store.parent, ignore_errors=True)
        store.parent.mkdir()
        if kills % 2:
            shutil.copy(tmp_path / "old.db", store)
        process = subprocess.Popen([BINARY, command, "--db", store, *inputs], stdout=subprocess.DEVNULL)
        time.sleep(chance.uniform(0, duration))
        process.kill()
        kills += process.wait() < 0
        # Half the time the program itself is the first to meet what the kill left.
        if kills % 4 < 2:
            assert_whole(store, clean_sizes)
        sparkwright(command, "--db", store, *inputs, exits=(0,))
        assert_whole(store, clean_sizes)
        assert logs.contents(store) == clean


@pytest.mark.parametrize("kib", [64, 1024, 3072])
def test_a_full_disk_is_named_and_a_rerun_completes_the_store(tmp_path, kib):
    (tmp_path / "disk").mkdir()
    script = 'mount -t tmpfs -o "size=$1" none disk; shift; "$@"; status=$?; cp -r disk kept; exit $status'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", f"{kib}k"]
    full = subprocess.run(
        [*command, BINARY, "ingest", "--db", "disk/s.db", FIXTURES / "cases"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (full.returncode, "disk/s.db" in full.stderr, "full" in full.stderr) == (2, True, True), full.stderr
    logs.ingest(tmp_path / "clean.db", FIXTURES / "cases")
    assert_whole(tmp_path / "kept" / "s.db", set(logs.select(tmp_path / "clean.db", SIZES)))
    logs.ingest(tmp_path / "kept" / "s.db", FIXTURES / "cases")
    assert logs.contents(tmp_path / "kept" / "s.db") == logs.contents(tmp_path / "clean.db")


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (2 * GIB, 2 * GIB))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def test_a_plan_line_of_256_mib_loads():
    data = "".join(synthetic.lines(plan_mib=256)).encode()
    sql = "SELECT log_state, executions FROM runs"
    assert query(sql, "-", input=data, preexec_fn=capped) == [{"log_state": "complete", "executions": 1}]


def test_a_chain_of_10000_operators_loads():
    data = "".join(synthetic.lines(operators=10_000, chain=10_000)).encode()
    assert query("SELECT max(depth) AS depth FROM operators", "-", input=data, preexec_fn=capped) == [{"depth": 9999}]


def test_an_endless_line_is_refused_at_the_limit(tmp_path):
    (tmp_path / "start").write_bytes(logs.split(logs.plain(), 2)[0])
    command = f"cat start /dev/zero | tr '\\0' x | '{BINARY}' check -"
    result = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True, preexec_fn=capped)
    assert result.returncode == 3
    assert "longer than the limit of 512 MiB" in result.stderr


def test_json_nested_past_the_limit_is_skipped_and_named(tmp_path):
    deep = b'{"Event":"SparkListenerJobEnd","x":' + b"[" * 10_000_000 + b"\n"
    first, second = logs.split(logs.plain(), 2)
    result = logs.ingest(tmp_path / "s.db", "-", input=first + deep + second, exits=(3,), preexec_fn=capped)
    assert b"nested past the limit of 100000" in result["warnings"]
