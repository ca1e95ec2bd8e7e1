"""Damaged, cut and oversized logs: what can be read is kept, the rest is named, and the exit is never 0."""

import json
import random
import re
import zipfile

import pytest
from logs import (
    APP_ID,
    CODECS,
    databricks,
    encoded,
    ingest,
    plain,
    renumbered,
    rolled,
    select,
    split,
    tarred,
    write,
    zipped,
)
from support import case, query, sparkwright

FOLDER = f"eventlog_v2_{APP_ID}"
CUTS = 200


def events_in(data):
    return data.count(b"\n")


def read_badly(tmp_path, files):
    """The warnings, and the state and events of the run, from logs beside one that is sound."""
    logs = write(tmp_path / "logs", files | {"sound": renumbered(1)})
    warnings = ingest(tmp_path / "s.db", logs, exits=(3,))["warnings"]
    *runs, sound = select(tmp_path / "s.db", "SELECT log_state, events FROM runs ORDER BY started_at")
    assert sound == ("complete", events_in(plain()))
    return warnings.replace(f"{logs}/", ""), runs


def test_a_damaged_line_is_skipped_counted_and_named(tmp_path):
    lines = plain().splitlines(keepends=True)
    lines[9] = lines[9][:50] + b"\n"
    lines[20] = b"\0\xff noise\n"
    warnings, runs = read_badly(tmp_path, {"log": b"".join(lines)})
    assert "log:10: skipped" in warnings and "log:21: skipped" in warnings
    assert runs == [("damaged", len(lines) - 2)]
    assert select(tmp_path / "s.db", "SELECT sum(skipped_lines) FROM runs") == [(2,)]


def test_lines_are_counted_within_their_part(tmp_path):
    name = f"{FOLDER}/events_2_{APP_ID}.zstd"
    warnings, _ = read_badly(tmp_path, rolled(plain()) | {name: encoded(split(plain(), 3)[1] + b"{oops\n", "zstd")})
    assert f"{name}:{events_in(split(plain(), 3)[1]) + 1}: skipped" in warnings


@pytest.mark.parametrize("codec", CODECS)
def test_reading_goes_on_after_a_damaged_block(tmp_path, codec):
    first, second, third = (encoded(part, codec, 1 << 20) for part in split(plain(), 3))
    warnings, runs = read_badly(tmp_path, {"log": first + second[:30] + b"\xff" * (len(second) - 30) + third})
    assert f"log: the {codec} " in warnings and "is damaged" in warnings
    assert runs == [("damaged", events_in(plain()) - events_in(split(plain(), 3)[1]))]


def without(files, word):
    return {name: data for name, data in files.items() if word not in name}


@pytest.mark.parametrize(
    ("form", "lost", "cause"),
    [
        (rolled, "events_1_", "part 1, which comes before it, is missing"),
        (rolled, "events_2_", "part 2, which comes before it, is missing"),
        (rolled, "events_3_", "the log has no end"),
        (databricks, "--19-00", "part 0, which comes before it, is missing"),
        (databricks, "--20-00", "part 1, which comes before it, is missing"),
    ],
)
def test_a_missing_part(tmp_path, form, lost, cause):
    warnings, [(state, _)] = read_badly(tmp_path, without(form(plain()), lost))
    assert cause in warnings and state != "complete"


def test_a_log_that_lost_its_version_and_settings(tmp_path):
    rest = plain()[plain().index(b'{"Event":"SparkListenerApplicationStart"') :]
    warnings, runs = read_badly(tmp_path, {"log": rest})
    assert "log: the start of the log is missing" in warnings and runs == [("damaged", events_in(rest))]


@pytest.mark.parametrize(("lost", "status"), [(b"SQLExecutionStart", 3), (b"SQLExecutionStart|Job|Stage|Task", 0)])
def test_a_query_that_lost_its_start_is_no_pass_if_it_ran_jobs(lost, status):
    (log,) = case("one-day-overwrite-no-history").iterdir()
    kept = [line for line in plain(log).splitlines() if not re.match(rb'{"Event":"[\w.]*(%s)' % lost, line)]
    result = sparkwright("check", "-", input=b"\n".join(kept), exits=(status,))
    assert (b"the start of query 5 is missing" in result.stderr) == bool(status)


def test_databricks_without_its_last_part(tmp_path):
    files = databricks(plain())
    del files["eventlog"]
    assert "`eventlog`, is missing" in read_badly(tmp_path, files)[0]


def events_as(**layout):
    return [json.dumps(json.loads(line), **layout) for line in plain().splitlines()]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "the file is empty"),
        (lambda: b"<html>403 Forbidden</html>", "not a Spark event log"),
        (lambda: plain().decode().encode("utf-16"), "UTF-16"),
        (lambda: "\n".join(events_as(indent=2)).encode(), "pretty-printed"),
        (lambda: f"[{','.join(events_as())}]".encode(), "JSON array"),
        (lambda: b"PK\3\4" + b"\xff" * 100, "the archive is damaged"),
    ],
)
def test_one_bad_file_never_ends_a_batch(tmp_path, make, cause):
    warnings, runs = read_badly(tmp_path, {APP_ID: make()})
    assert f"{APP_ID}: " in warnings and cause in warnings and runs == []


def test_a_wrong_checksum_in_an_archive(tmp_path):
    archive = zipped({"log": plain()}, zipfile.ZIP_STORED).replace(b'"User":"etl"', b'"User":"eTl"')
    warnings, [(state, _)] = read_badly(tmp_path, {"a.zip": archive})
    assert "a.zip/log: the archive is damaged" in warnings and state == "damaged"


def test_without_libsnappy_only_its_logs_are_unreadable(tmp_path):
    write(tmp_path, {"lib/libsnappy.so.1": b"", "a.snappy": encoded(plain(), "snappy"), "b": renumbered(1)})
    env = {"LD_LIBRARY_PATH": str(tmp_path / "lib")}
    read = ingest(tmp_path / "s.db", tmp_path / "a.snappy", tmp_path / "b", exits=(3,), env=env)
    assert (read["stored"], read["unreadable"]) == (1, 1)
    assert "a.snappy: reading a snappy log needs libsnappy" in read["warnings"]


def test_a_missing_location_is_named(tmp_path):
    write(tmp_path, {"log": plain()})
    assert (
        "gone: No such file" in ingest(tmp_path / "s.db", tmp_path / "gone", tmp_path / "log", exits=(3,))["warnings"]
    )
    assert "unknown scheme" in sparkwright("check", "dbfs:///cluster-logs", exits=(2,)).stderr


def test_unknown_events_and_fields_are_ignored():
    head, tail = split(plain(), 2)
    extended = (
        head + b'{"Event":"com.vendor.Hello","Job ID":[{}]}\n' + tail.replace(b'Task Info":{', b'Task Info":{"X":[1],')
    )
    assert query("SELECT * FROM stages", "-", input=extended) == query("SELECT * FROM stages", "-", input=plain())


# Each gives the files of a form. The last of them is cut.
CUT_FORMS = {
    "plain": lambda log: {APP_ID: log},
    **{codec: lambda log, codec=codec: {APP_ID: encoded(log, codec, 4096)} for codec in CODECS},
    "zip": lambda log: {"a.zip": zipped({APP_ID: log, "next": renumbered(1)})},
    "tar": lambda log: {"a.tar": tarred({APP_ID: encoded(log, "zstd"), "next": encoded(renumbered(1), "zstd")})},
    "tar.gz": lambda log: {"a.tgz": tarred({APP_ID: log}, "gz")},
    "first rolled part": lambda log: dict(reversed(without(rolled(log, 2), "appstatus").items())),
    "last rolled part": lambda log: rolled(log, 2, "lz4"),
    "databricks part": lambda log: dict(reversed(databricks(log, 2).items())),
}


@pytest.mark.parametrize("form", CUT_FORMS)
def test_cut_anywhere(tmp_path, form):
    """One ingest reads every cut copy, each in a folder of its own. A copy that it does not warn of must be whole."""
    files = CUT_FORMS[form](plain())
    name, data = files.popitem()
    cuts = {0, 1, *range(len(data) - 30, len(data)), *random.Random(1).sample(range(len(data)), CUTS)}
    named = [write(tmp_path / f"cut-{cut}-", files | {name: data[:cut]}) for cut in cuts]
    warnings = ingest(tmp_path / "s.db", *named, exits=(3,))["warnings"]
    silent = sorted(cut for cut in cuts if f"/cut-{cut}-" not in warnings)
    # Only a last newline, an archive's padding or the index at the end of a zip may go unmissed.
    spare = {"plain": 1, "tar": len(data) - len(data.rstrip(b"\0")) - 512, "zip": len(data) - data.find(b"PK\1\2")}
    assert all(cut >= len(data) - spare.get(form, 0) for cut in silent)


@pytest.mark.parametrize("form", ["plain", "lz4", "zstd", "zip"])
def test_what_came_before_a_cut_is_kept(tmp_path, form):
    [(name, data)] = CUT_FORMS[form](plain()).items()
    log = write(tmp_path, {name: data[: len(data) * (45 if form == "zip" else 90) // 100]}) / name
    [run] = query("SELECT log_state, events FROM runs", log, exits=(3,))
    assert run["log_state"] == "cut_off" and events_in(plain()) // 2 < run["events"] < events_in(plain())
