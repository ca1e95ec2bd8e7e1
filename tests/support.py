"""What the end-to-end tests share: the binary, the fixtures and the ways to call one on the other."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "fixtures"
BINARY = Path(os.environ.get("SPARKWRIGHT", ROOT / "build" / "sparkwright"))
SANITIZED = "SPARKWRIGHT_SANITIZED" in os.environ


def sparkwright(*args, exits=(0, 1), env=None, **options):
    """Runs the binary and checks its exit status. Output is text unless `input` is bytes."""
    encoding = None if isinstance(options.get("input"), bytes) else "utf-8"
    result = subprocess.run(
        [BINARY, *map(str, args)],
        capture_output=True,
        encoding=encoding,
        env={**os.environ, **(env or {})},
        timeout=300,
        **options,
    )
    assert result.returncode in exits, f"exit {result.returncode}: {result.stderr}"
    return result


def check(*args, **options):
    """The JSON document of `check`."""
    return json.loads(sparkwright("check", "--format", "json", *args, **options).stdout)


def query(sql, *args, **options):
    """The rows of `query`, as dicts."""
    return json.loads(sparkwright("query", "--format", "json", sql, *args, **options).stdout)


def case(name, version="3.5.5"):
    """The log folder of a case in fixtures/cases."""
    return FIXTURES / "cases" / f"spark-{version}" / name / "logs"


def decoded(path):
    """The bytes of a zstd log."""
    return subprocess.run(["zstd", "-dcq", path], capture_output=True, check=True).stdout


def tool(name):
    """The folder of a tool from scripts/tool, installed on first use."""
    return Path(
        subprocess.run([ROOT / "scripts" / "tool", name], stdout=subprocess.PIPE, text=True, check=True).stdout.strip()
    )
