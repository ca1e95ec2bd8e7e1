"""Archives and codecs that nest or expand past the limits of docs/logs.md."""

import bz2
import gzip
import resource
import tarfile

import pytest
from logs import encoded, ingest, plain, renumbered, select, split, write, zipped
from support import query, sparkwright


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def refusal(tmp_path, data):
    """The warnings of an ingest that meets `data` beside a sound log, under a cap on memory and time."""
    logs = write(tmp_path / "logs", {"bad": data, "sound": renumbered(1)})
    warnings = ingest(tmp_path / "s.db", logs, exits=(3,), preexec_fn=capped)["warnings"]
    assert select(tmp_path / "s.db", "SELECT log FROM runs WHERE log_state = 'complete'") == [(f"{logs}/sound",)]
    return warnings


def nested(wrap, times):
    data = plain()
    for _ in range(times):
        data = wrap(data)
    return data


@pytest.mark.parametrize(
    ("wrap", "limit", "cause"),
    [
        (lambda data: zipped({"inner": data}), 4, "archives are nested past the limit of 4"),
        (gzip.compress, 4, "compressed more than the limit of 4 times"),
    ],
    ids=["archives", "codecs"],
)
def test_nesting_limits(tmp_path, wrap, limit, cause):
    assert query("SELECT count(*) AS n FROM runs", "-", input=nested(wrap, limit)) == [{"n": 1}]
    assert cause in refusal(tmp_path, nested(wrap, limit + 1))


@pytest.mark.parametrize("form", ["log", "tar.zst", "tar.bz2"])
def test_a_bomb_is_refused(tmp_path, form):
    """A terabyte of blanks in a small file: in a log, or as a member of a tar file that is no log."""
    blanks = b" " * ((1 << 20) - 1) + b"\n"
    member = tarfile.TarInfo("filler")
    member.size = 1 << 40
    head = split(plain(), 2)[0] if form == "log" else member.tobuf(tarfile.GNU_FORMAT)
    if form == "tar.bz2":
        bomb = bz2.compress(head) + bz2.compress(blanks) * 20000
    else:
        bomb = (
            encoded(encoded(head, "zstd"), "zstd")
            + encoded(encoded(blanks, "zstd", 1 << 20) * 4096, "zstd", 1 << 30) * 256
        )
    assert "expands past the limit" in refusal(tmp_path, bomb)


def test_members_larger_than_memory_allows_pass_through_a_temporary_file(tmp_path):
    head, tail = split(plain(), 2)
    write(tmp_path, {"a.zip": zipped({"log": head + (b" " * 99_999 + b"\n") * 400 + tail})})
    assert query("SELECT log_state FROM runs", tmp_path) == [{"log_state": "complete"}]
    result = sparkwright("query", "SELECT 1", tmp_path, env={"TMPDIR": str(tmp_path / "missing")}, exits=(3,))
    assert "TMPDIR names another folder" in result.stderr
