"""examples/pytest-gate, used as its README says."""

import json
import os
import re
import shutil
import subprocess
import textwrap
from pathlib import Path

from support import BINARY, ROOT, query, sparkwright

# In one history, the second append would double the rows of the first.
NEIGHBOURS = """
import pytest

@pytest.mark.expect_writes(1)
@pytest.mark.parametrize("name", ["a b", "a-b"])
def test_append(spark, request, name):
    spark.range(5).write.mode("append").parquet(f"{request.config.rootpath}/shared")

@pytest.mark.expect_writes(3)
def test_other_ways(spark):
    spark.range(1).write.saveAsTable("a")
    spark.sql("INSERT INTO a VALUES (7)")
    spark.range(2).writeTo("b").using("parquet").create()

@pytest.mark.expect_writes(1)
def test_no_write(spark):
    spark.range(5).count()
"""


def run_pytest(spark, project, *arguments):
    """What pytest printed, and the names of the tests that failed."""
    command = [Path(spark.env["PYSPARK_PYTHON"]).with_name("pytest"), "-q", *arguments]
    env = {**os.environ, **spark.env, "SPARKWRIGHT": str(BINARY)}
    result = subprocess.run(command, cwd=project, env=env, capture_output=True, text=True)
    assert result.returncode in (0, 1), result.stdout + result.stderr
    return result.stdout, {
        line.split()[1].partition("::")[2] for line in result.stdout.splitlines() if line[:6] == "FAILED"
    }


def test_the_gate_fails_the_rewrite_is_applied_and_the_gate_passes(spark):
    project = shutil.copytree(ROOT / "examples" / "pytest-gate", spark.data / "p", ignore=shutil.ignore_patterns(".*"))
    neighbours = project / "tests" / "test_neighbours.py"
    neighbours.write_text(NEIGHBOURS)
    printed, failed = run_pytest(spark, project)
    assert failed == {"test_a_day_is_published", "test_no_write"}, printed
    assert "error[static-overwrite]" in printed and "jobs/orders.py:9" in printed

    logs = project / ".sparkwright" / "logs"
    assert {row["call_site"] for row in query("SELECT call_site FROM writes", logs)} == {
        "parquet at jobs/orders.py:9",
        "parquet at tests/test_orders.py:8",
        "parquet at tests/test_neighbours.py:7",
        "saveAsTable at tests/test_neighbours.py:11",
        "sql at tests/test_neighbours.py:12",
        "create at tests/test_neighbours.py:13",
    }

    (rewrite,) = json.loads(sparkwright("fix", "--format", "json", logs).stdout)["rewrites"]
    job = project / "jobs" / "orders.py"
    lines = job.read_text().splitlines()
    # The rewrite names the folder that the test wrote to, where the job has a parameter.
    lines[8] = textwrap.indent(re.sub(r"(?m)^target = .*", "target = lake", rewrite["code"]), "    ")
    job.write_text("\n".join(lines))
    neighbours.unlink()
    printed, failed = run_pytest(spark, project)
    assert not failed and "1 passed" in printed, printed
