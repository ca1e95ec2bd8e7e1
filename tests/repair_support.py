"""Tables for the tests of `repair`, laid out as a log says that Spark left them."""

import json
import os
import uuid

from support import case, query, sparkwright


def logged_writes(logs):
    return query("SELECT * FROM writes WHERE target LIKE '%orders' ORDER BY started_at", logs)


def lay_write(table, write, salt=0):
    """Files of the logged count, size and time, in two partitions, with Hadoop's checksum files."""
    write_id, paths = uuid.uuid4(), []
    for task in range(write["files"]):
        size = write["bytes"] // write["files"] + (task < write["bytes"] % write["files"])
        path = table / f"day=2026-01-0{task % 2 + 1}" / f"part-{task:05}-{write_id}.c000.snappy.parquet"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(f"{task}/{salt}".encode().ljust(size, b"."))
        path.with_name(f".{path.name}.crc").write_bytes(b"crc")
        os.utime(path, ns=(write["ended_at"] * 10**6,) * 2)
        paths.append(path)
    (table / "_SUCCESS").touch()
    return paths


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def repair(target, *args, exits=(0,), **options):
    """The JSON plan, or the message of a refusal of the whole target."""
    result = sparkwright("repair", "--format", "json", "--target", target, *args, exits=exits, **options)
    return result.stderr if result.returncode == 2 else json.loads(result.stdout)


RERUN = ("--logged-as", "orders", case("append-rerun"))
