"""Event logs in every form, made from real ones, and what a store holds afterwards."""

import contextlib
import functools
import io
import json
import re
import shutil
import sqlite3
import subprocess
import tarfile
import time
import zipfile

from support import BINARY, case, sparkwright

RECODE = BINARY.parent / "recode"
SPARK_CODECS = ["zstd", "lz4", "snappy", "lzf"]
CODECS = [*SPARK_CODECS, "gzip"]
APP_ID = "local-1798917668374"
SAMPLE = case("one-day-overwrite-no-history") / f"{APP_ID}.zstd"


@functools.cache
def plain(log=SAMPLE):
    """The decoded bytes of a log in any form."""
    return subprocess.run([RECODE, log], capture_output=True, check=True).stdout


def encoded(data, codec, block_size=32768):
    return subprocess.run([RECODE, codec, str(block_size)], input=data, capture_output=True, check=True).stdout


def renumbered(number):
    """The log as another application, a day after the one before."""
    return re.sub(rb"\b17989\d{8}\b", lambda moment: b"%d" % (int(moment[0]) + number * 86_400_000), plain())


def split(data, count):
    """Cuts a log into parts of whole lines."""
    lines = data.splitlines(keepends=True)
    return [b"".join(lines[len(lines) * part // count : len(lines) * (part + 1) // count]) for part in range(count)]


def rolled(data, count=3, codec="zstd", app_id=APP_ID):
    """The files of a rolled log, by path."""
    files = {f"eventlog_v2_{app_id}/appstatus_{app_id}": b""}
    for number, part in enumerate(split(data, count), 1):
        files[f"eventlog_v2_{app_id}/events_{number}_{app_id}.{codec}"] = encoded(part, codec)
    return files


def databricks(data, count=3, context=7):
    """The files that Databricks would deliver: gzipped dated parts, then `eventlog`; no start or end mark."""
    events = b"".join(data.splitlines(keepends=True)[1:-1])
    files = {}
    for number, part in enumerate(split(events, count)):
        head = {
            "Event": "DBCEventLoggingListenerMetadata",
            "Spark Version": "3.5.0",
            "Timestamp": 1798917668000,
            "Rollover Number": number,
            "SparkContext Id": context,
        }
        part = json.dumps(head, separators=(",", ":")).encode() + b"\n" + part
        if number == count - 1:
            files["eventlog"] = part
        else:
            files[f"eventlog-2027-01-02--{19 + number}-00.gz"] = encoded(part, "gzip", 1 << 30)
    return files


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def tarred(files, compression=""):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode=f"w:{compression}") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return out.getvalue()


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def ingest(store, *logs, exits=(0,), **options):
    """The figures that `ingest` prints, by their words, and its warnings."""
    result = sparkwright("ingest", "--db", store, *logs, exits=exits, **options)
    printed = result.stdout.decode() if isinstance(result.stdout, bytes) else result.stdout
    figures = re.findall(r"([\d,]+) (?:runs? |logs? )?(stored|read|unchanged|unreadable|incomplete)", printed)
    return {word: int(number.replace(",", "")) for number, word in figures} | {"warnings": result.stderr}


def select(store, sql):
    with contextlib.closing(sqlite3.connect(store, timeout=60)) as db:
        return db.execute(sql).fetchall()


def contents(store, without=()):
    """Every row of the views for users, in an order of its own. `without` names views and columns to leave out."""
    without = {*without, "tried_at"}
    with contextlib.closing(sqlite3.connect(store)) as db:
        views = {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'view'")} - without
        rows = {}
        for view in views:
            names = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [view])]
            columns = ", ".join(f'"{name}"' for name in names if name not in without)
            # A view with the private key `run` is for rules alone.
            if "run" not in names:
                rows[view] = db.execute(f"SELECT {columns} FROM {view} ORDER BY {columns}").fetchall()
        return rows


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def copy_stories(folder):
    """Real logs whose findings need several runs, in every codec and rolled, in one folder."""
    for version, name in [
        ("3.5.5", "one-day-overwrite"),
        ("3.5.5", "append-rerun"),
        ("3.5.5", "scattered-write"),
        ("3.5.5", "slow-spill"),
        ("2.4.6", "append-rerun-with-load-time"),
        ("4.1.2", "failed-overwrite"),
    ]:
        shutil.copytree(case(name, version), folder, dirs_exist_ok=True)
    return folder
