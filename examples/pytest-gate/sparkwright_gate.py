"""A pytest plugin that fails a test whose Spark writes would do harm in production.

Copy this file into your project, and add `-p sparkwright_gate` to pytest's `addopts`. Each test that uses the `spark`
fixture gets a Spark application, an event log and a warehouse of its own, and its log is judged alone.
"""

import contextlib
import functools
import hashlib
import os
import re
import shutil
import subprocess
import traceback
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Any

import pyspark
import pytest
from pyspark.sql import DataFrameWriter, DataFrameWriterV2, SparkSession

LOGS = Path(".sparkwright/logs")
WRITING_METHODS = {
    DataFrameWriter: ("save", "saveAsTable", "insertInto", "parquet", "orc", "csv", "json", "text", "jdbc"),
    DataFrameWriterV2: ("append", "overwrite", "overwritePartitions", "create", "replace", "createOrReplace"),
    SparkSession: ("sql",),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("sparkwright_args", "more arguments for `sparkwright check`", type="args")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "expect_writes(n): the gate fails unless it has judged at least n writes")


def log_folder(test: pytest.Item) -> Path:
    """Named after the test. The hash keeps apart tests whose names differ only in punctuation."""
    name = re.sub(r"\W+", "-", test.name).strip("-")[:80]
    return test.config.rootpath / LOGS / f"{name}-{hashlib.sha256(test.nodeid.encode()).hexdigest()[:8]}"


def calling_line(root: Path) -> str:
    """The innermost line that is neither PySpark's nor this file's, as jobs/orders.py:9."""
    libraries = (os.path.dirname(pyspark.__file__) + os.sep, __file__)
    frame = next(frame for frame in reversed(traceback.extract_stack()) if not frame.filename.startswith(libraries))
    return f"{Path(os.path.relpath(frame.filename, root)).as_posix()}:{frame.lineno}"


def with_call_site(method: Callable[..., Any], spark: SparkSession, root: Path) -> Callable[..., Any]:
    """PySpark's own call site for a write is NativeMethodAccessorImpl.java:0."""

    @functools.wraps(method)
    def located(*args: Any, **kwargs: Any) -> Any:
        context = spark.sparkContext
        outer = context.getLocalProperty("callSite.short")
        context.setLocalProperty("callSite.short", f"{method.__name__} at {calling_line(root)}")
        try:
            return method(*args, **kwargs)
        finally:
            context.setLocalProperty("callSite.short", outer)

    return located


@pytest.fixture
def spark_settings() -> dict[str, str]:
    """Override this in conftest.py with production's settings: the overwrite mode and the committer decide findings."""
    return {}


@pytest.fixture
def spark(
    request: pytest.FixtureRequest, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, spark_settings: dict[str, str]
) -> Iterator[SparkSession]:
    logs = log_folder(request.node)
    with contextlib.suppress(FileNotFoundError):
        shutil.rmtree(logs)  # or the last run of this test would count as its history
    logs.mkdir(parents=True)
    settings = {
        "spark.master": "local[2]",
        "spark.app.name": request.node.nodeid,
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "4",
        "spark.sql.warehouse.dir": str(tmp_path / "warehouse"),
        **spark_settings,
        # Keeps the histories apart even when the logs of all tests are checked at once.
        "spark.sparkwright.namespace": request.node.nodeid,
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": logs.as_uri(),
    }
    session = SparkSession.builder.config(conf=pyspark.SparkConf().setAll(list(settings.items()))).getOrCreate()
    for owner, names in WRITING_METHODS.items():
        for name in names:
            monkeypatch.setattr(owner, name, with_call_site(getattr(owner, name), session, request.config.rootpath))
    yield session
    session.stop()


def judge(test: pytest.Item) -> None:
    program = shutil.which(os.environ.get("SPARKWRIGHT", "sparkwright"))
    if not program:
        pytest.fail("sparkwright is not on PATH, and SPARKWRIGHT does not name it", pytrace=False)
    logs = os.path.relpath(log_folder(test), test.config.rootpath)
    command = [program, "check", *test.config.getini("sparkwright_args"), logs]
    expected = test.get_closest_marker("expect_writes")
    if expected:
        command += ["--expect-writes", str(expected.args[0])]
    result = subprocess.run(command, cwd=test.config.rootpath, capture_output=True, encoding="utf-8")
    if result.returncode != 0:
        advice = f"\nFor the safe rewrite: sparkwright fix {logs}" if result.returncode == 1 else ""
        pytest.fail(result.stdout + result.stderr + advice, pytrace=False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    yield
    session = getattr(item, "funcargs", {}).get("spark")
    if session:
        session.stop()  # which completes the log
        judge(item)
