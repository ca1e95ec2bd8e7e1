"""Compacts a table's small files. Written by `sparkwright repair`.

    spark-submit compact.py           stage, verify and swap; after a kill, run it again
    spark-submit compact.py --undo    put the old files back

It deletes none of the table's files: the old ones go to the folder `old` under JOB["work"]. Stop the table's writers
first. During the swap a reader can see a partition's rows twice.
"""

import argparse
import json
import math
from collections import Counter

from table_folder import DataFrame, F, Folder, Refusal, SparkSession, check_layout, column, comparable, folder_of

JOB = json.loads(r"""{}""")
MANIFEST, MANIFEST_VERSION = "manifest.json", 1
FILE_BYTES = 256 * 1024 * 1024


def text_formats_verbatim() -> "tuple[str, dict[str, str]]":
    """The format and options with which rows are written back as they were read."""
    options = {key.lower(): value for key, value in JOB["options"].items()}
    if JOB["format"] == "json":
        return "text", options
    if JOB["format"] == "csv":
        kept = {"ignoreleadingwhitespace": "false", "ignoretrailingwhitespace": "false"}
        return "csv", {**options, **kept, "multiline": "true", "mode": "FAILFAST", "enforceschema": "false"}
    return JOB["format"], {**options, "mergeschema": "true"}


def read(folder: Folder, files: "dict[str, list[int]]") -> DataFrame:
    file_format, options = text_formats_verbatim()
    if file_format == "csv" and not options.get("nullvalue"):
        options["nullvalue"] = "\0"  # or an empty string would be read as a null
    return folder.read(sorted({folder_of(name) for name in files}), file_format, options)


def checksums(rows: DataFrame) -> "dict[tuple[str, ...], tuple[int, int]]":
    """Each partition's row count, and the sum of its rows' hashes."""
    names = sorted(rows.columns)
    hashed = F.xxhash64(*[comparable(rows, name) for name in names], *[column(name).isNull() for name in names])
    totals = rows.groupBy(*map(column, JOB["partition_columns"])).agg(F.count("*"), F.sum(hashed.cast("decimal(38)")))
    return {tuple(row[:-2]): (row[-2], row[-1]) for row in totals.collect()}


def stage(target: Folder, staging: Folder) -> "dict[str, dict[str, list[int]]] | None":
    """Writes and verifies the new files, and returns them with those that they replace."""
    before = target.data_files()
    check_layout(target, before, JOB["partition_columns"])
    counts = Counter(map(folder_of, before))
    sizes: Counter[str] = Counter()
    for name, (size, _) in before.items():
        sizes[folder_of(name)] += size
    crowded = {folder for folder in counts if counts[folder] > max(1, 2 * math.ceil(sizes[folder] / FILE_BYTES) - 1)}
    old = {name: status for name, status in before.items() if folder_of(name) in crowded}
    if not old:
        return None

    rows = read(target, old)
    expected = checksums(rows)
    total_rows, total_bytes = sum(count for count, _ in expected.values()), sum(sizes[folder] for folder in crowded)
    columns = JOB["partition_columns"]
    gathered = rows.repartition(*map(column, columns)) if columns else rows.repartition(total_bytes // FILE_BYTES + 1)
    file_format, options = text_formats_verbatim()
    (
        gathered.write.format(file_format)
        .options(**options, partitionOverwriteMode="static")
        .option("maxRecordsPerFile", max(1, total_rows * FILE_BYTES // max(1, total_bytes)))
        .partitionBy(*columns)
        .mode("overwrite")
        .save(staging.url)
    )

    new = staging.data_files()
    if not new or not set(map(folder_of, new)) <= crowded:
        raise Refusal(f"the staged folders in {staging.url} are not the table's; the table is as it was")
    staged = checksums(read(staging, new))
    differing = [key for key in expected.keys() | staged.keys() if expected.get(key) != staged.get(key)]
    if differing:
        raise Refusal(f"the staged rows of partition {differing[0]} differ from the table's; the table is as it was")
    if target.data_files() != before:
        raise Refusal(f"{target.url} changed while it was being compacted; nothing was swapped")
    print(f"verified {total_rows:,} rows in {len(expected):,} partitions")
    return {"old": old, "new": new}


def save_manifest(work: Folder, files: "dict[str, dict[str, list[int]]]") -> None:
    stream = work.fs.create(work.path(MANIFEST + ".new"), True)
    stream.write(bytearray(json.dumps({"version": MANIFEST_VERSION, **files}).encode()))
    stream.close()
    rename(work, MANIFEST + ".new", work, MANIFEST)


def load_manifest(work: Folder) -> "dict[str, dict[str, list[int]]] | None":
    if not work.has(MANIFEST):
        return None
    stream = work.fs.open(work.path(MANIFEST))
    manifest = json.loads(work.spark._jvm.org.apache.commons.io.IOUtils.toString(stream, "UTF-8"))
    stream.close()
    if manifest.get("version") != MANIFEST_VERSION:
        raise Refusal(f"{work.url}/{MANIFEST} was written by another version of this job")
    return manifest


def rename(source: Folder, name: str, destination: Folder, new_name: str) -> None:
    destination.fs.mkdirs(destination.path(folder_of(new_name)))
    # An object store renames by copying, so a kill can leave the file in both places.
    if destination.has(new_name):
        new_name += f".{source.spark.sparkContext.applicationId}"
    if not source.fs.rename(source.path(name), destination.path(new_name)):
        raise Refusal(f"{source.url}/{name} could not be moved to {destination.url}")


def swap(target: Folder, entering: "list[str]", origin: Folder, leaving: "list[str]", refuge: Folder) -> None:
    """Moves files in and out, a partition at a time. Files come in first, so no row is ever missing."""
    present, waiting, gone = target.data_files(), origin.data_files(), refuge.data_files()
    lost = [name for name in entering if name not in present and name not in waiting]
    lost += [name for name in leaving if name not in present and name not in gone]
    if lost:
        raise Refusal(f"{target.url} has changed since it was staged: {lost[0]} is gone")
    moves = [(folder_of(name), 0, name) for name in entering if name not in present]
    moves += [(folder_of(name), 1, name) for name in leaving if name in present]
    for _, leaves, name in sorted(moves):
        rename(target if leaves else origin, name, refuge if leaves else target, name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--undo", action="store_true")
    undo = parser.parse_args().undo
    spark = SparkSession.builder.appName("sparkwright compaction").getOrCreate()
    target, work = Folder(spark, JOB["target"]), Folder(spark, JOB["work"])
    staging, kept = Folder(spark, work.url + "/staging"), Folder(spark, work.url + "/old")

    files = load_manifest(work)
    if not files and not undo:
        files = stage(target, staging)
        if files:
            save_manifest(work, files)
    if not files:
        print("nothing to undo" if undo else "nothing to compact")
    elif undo:
        swap(target, list(files["old"]), kept, list(files["new"]), staging)
        print(f"put back {len(files['old']):,} files")
    else:
        swap(target, list(files["new"]), staging, list(files["old"]), kept)
        print(f"{len(files['old']):,} files became {len(files['new']):,}; the old ones are in {kept.url}")


if __name__ == "__main__":
    main()
