"""A log that went through Windows, an editor or jq."""

import json

import logs
import pytest
from support import sparkwright


def rewritten(**options):
    return lambda data: b"".join(json.dumps(json.loads(line), **options).encode() + b"\n" for line in data.splitlines())


SAME = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "byte-order-mark": lambda data: b"\xef\xbb\xbf" + data,
    "blank-lines": lambda data: b"\n" + data.replace(b"\n", b"\n \r\n\n"),
    "no-last-newline": lambda data: data.rstrip(),
    "indented-and-padded": lambda data: b"  " + data.replace(b"\n", b" \t\n  "),
    "spaces": rewritten(separators=(" , ", " : ")),
    "sorted-keys": rewritten(sort_keys=True, separators=(",", ":")),
    "escaped-slashes": lambda data: data.replace(b"/", b"\\/"),
}
REFUSED = {
    "utf-16": (lambda data: data.decode().encode("utf-16"), "UTF-16"),
    "pretty-printed": (rewritten(indent=2), "jq -c"),
    "one-array": (lambda data: b"[" + b",".join(data.splitlines()) + b"]", "jq -c"),
}


def stored(folder, name, data):
    (folder / name).write_bytes(data)
    logs.ingest(folder / f"{name}.db", folder / name)
    return logs.contents(folder / f"{name}.db", without=["log", "log_bytes"])


@pytest.mark.parametrize("form", SAME)
def test_it_gives_the_same_store_as_the_clean_log(tmp_path, form):
    assert stored(tmp_path, "saved", SAME[form](logs.plain())) == stored(tmp_path, "clean", logs.plain())


@pytest.mark.parametrize("form", REFUSED)
def test_or_a_message_that_names_the_cause(tmp_path, form):
    change, cause = REFUSED[form]
    (tmp_path / "saved").write_bytes(change(logs.plain()))
    message = sparkwright("check", tmp_path / "saved", exits=(2,)).stderr
    assert str(tmp_path / "saved") in message
    assert cause in message
