"""`repair` through rclone, on an S3 server on loopback."""

import re
import shutil
import signal
import time
import uuid
from collections import Counter
from types import SimpleNamespace

import pytest
from logs import plain
from repair_support import contents, lay_write, logged_writes, repair
from support import case, sparkwright

# Stands in front of rclone. At the given step that changes the store, it does the step, or for a move only its copying,
# and then kills the sparkwright that called it.
KILLER = """#!/bin/sh
case $1 in move | rcat) echo >>"$STEPS" ;; *) exec "$REAL_RCLONE" "$@" ;; esac
[ "$(wc -l <"$STEPS")" = "$KILL_AT_STEP" ] || exec "$REAL_RCLONE" "$@"
if [ "$1" = move ] && [ -n "$ONLY_COPY" ]; then shift; set -- copy "$@"; fi
"$REAL_RCLONE" "$@"
kill -KILL $PPID
"""


@pytest.fixture
def lake(s3, tmp_path):
    """A doubled table in the store, and its logs with their times moved to now, as the objects' times are."""
    writes = logged_writes(case("append-rerun"))
    shift = int(time.time() * 1000) - writes[-1]["ended_at"]
    (tmp_path / "logs").mkdir()
    for log in case("append-rerun").iterdir():
        text = re.sub(rb'(?<=[ep]":)1\d{12}\b', lambda found: b"%d" % (int(found[0]) + shift), plain(log))
        (tmp_path / "logs" / log.stem).write_bytes(text)
    for write in writes[-2:]:
        lay_write(tmp_path / "table", write)
    root = f"bucket/{uuid.uuid4()}"
    s3.rclone("copy", tmp_path / "table", f"store:{root}/orders")

    def stored(folder):
        shutil.rmtree(tmp_path / "copy", ignore_errors=True)
        s3.rclone("copy", f"store:{root}/{folder}", tmp_path / "copy")
        return contents(tmp_path / "copy")

    (tmp_path / "rclone").write_text(KILLER)
    (tmp_path / "rclone").chmod(0o755)

    def kill(step, only_copy, *args):
        (tmp_path / "steps").write_text("")
        env = {**s3.env, "PATH": f"{tmp_path}:{s3.env['PATH']}"}
        env["REAL_RCLONE"] = shutil.which("rclone", path=s3.env["PATH"])
        env |= {"STEPS": str(tmp_path / "steps"), "KILL_AT_STEP": str(step), "ONLY_COPY": "yes" * only_copy}
        sparkwright("repair", "--target", f"s3://{root}/orders", *args, "--apply", env=env, exits=(-signal.SIGKILL,))

    logs = ("--logged-as", "orders", tmp_path / "logs")
    doubled = contents(tmp_path / "table")
    return SimpleNamespace(url=f"s3://{root}/orders", root=root, logs=logs, doubled=doubled, stored=stored, kill=kill)


@pytest.mark.parametrize(("step", "only_copy"), [(1, False), (2, True), (2, False), (3, False)])
def test_a_killed_repair_resumes_and_a_killed_undo_finishes(s3, lake, step, only_copy):
    lake.kill(step, only_copy, *lake.logs)
    repair(lake.url, *lake.logs, "--apply", env=s3.env)
    table, quarantined = lake.stored("orders"), lake.stored("_quarantine/orders/1")
    assert {**table, **quarantined} == lake.doubled
    assert Counter(table.values()) == Counter(quarantined.values()) + Counter([b""])

    lake.kill(step, only_copy, "--undo")
    repair(lake.url, "--undo", "--apply", env=s3.env)
    assert lake.stored("orders") == lake.doubled


def test_a_repair_killed_among_its_copies_can_be_undone_and_made_again(s3, lake):
    lake.kill(2, True, *lake.logs)
    repair(f"store:{lake.root}/orders/", "--undo", "--apply", env=s3.env)
    assert lake.stored("orders") == lake.doubled
    assert repair(lake.url, *lake.logs, env=s3.env)["remedies"][0]["files"]


def test_a_write_in_progress_and_a_quarantine_inside_are_refused(s3, lake):
    inside = ("--quarantine", f"store:{lake.root}/orders/_q")
    assert "must lie outside" in repair(lake.url, *lake.logs, *inside, env=s3.env, exits=(2,))
    s3.rclone("touch", f"store:{lake.root}/orders/_temporary/0/x")
    assert "write in progress" in repair(lake.url, *lake.logs, "--apply", env=s3.env, exits=(2,))
