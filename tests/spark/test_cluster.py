"""cluster/ingest_on_spark.py on a cluster of two executors, one of which is killed."""

import os
import subprocess

from logs import APP_ID, contents, copy_stories, ingest, write
from servers import spark_env
from support import BINARY, ROOT

# Is sent to the executors as the program. The first task to store share 3 then kills the executor that runs it.
SABOTEUR = """#!/bin/bash
'{binary}' "$@"
status=$?
if [[ $2 == --number=3 ]] && mkdir '{mark}' 2>/dev/null; then
    pid=$PPID
    until grep -qa CoarseGrainedExecutorBackend /proc/$pid/cmdline; do
        pid=$(awk '/^PPid/ {{ print $2 }}' /proc/$pid/status)
        ((pid > 1)) || exit 9
    done
    kill -KILL $pid
fi
exit $status
"""


def test_a_killed_executor_changes_nothing(tmp_path):
    logs = write(copy_stories(tmp_path / "logs"), {APP_ID: b"noise"})
    program = tmp_path / "sparkwright"
    program.write_text(SABOTEUR.format(binary=BINARY, mark=tmp_path / "killed"))
    program.chmod(0o755)
    env = {
        **os.environ,
        **spark_env("4.1"),
        "SPARK_SCALA_VERSION": "2.13",
        "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1",
    }
    submit = [
        f"{env['SPARK_HOME']}/bin/spark-submit",
        "--master=local-cluster[2,1,1024]",
        "--conf=spark.ui.enabled=false",
    ]
    arguments = ["--db=cluster.db", "--shards=5", f"--binary={program}", "logs"]
    result = subprocess.run(
        [*submit, ROOT / "cluster" / "ingest_on_spark.py", *arguments],
        cwd=tmp_path,
        env=env,
        capture_output=True,
        text=True,
        timeout=600,
    )
    output = result.stdout + result.stderr
    assert result.returncode == 3, output[-4000:]
    assert "Lost executor" in output and output.count(f"{APP_ID}: not a Spark event log") == 1
    ingest(tmp_path / "one.db", logs, exits=(3,))
    assert contents(tmp_path / "cluster.db") == contents(tmp_path / "one.db")
