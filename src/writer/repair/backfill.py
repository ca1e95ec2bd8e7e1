"""Adds the partitions that a table has lost. Written by `sparkwright repair`.

    spark-submit backfill.py                 rebuild the rows from the sources in JOB["loads"]
    spark-submit backfill.py --rows PATH     take them from a backup, or from a rerun of the job into another folder

It appends only partitions that the table does not have, so it deletes nothing and a second run adds nothing.
"""

import argparse
import json

from table_folder import DataFrame, F, Folder, Refusal, SparkSession, check_layout, column

JOB = json.loads(r"""{}""")


def without_partitions_of(rows: DataFrame, other: DataFrame) -> DataFrame:
    names = JOB["partition_columns"]
    if not names:
        if other.head():
            raise Refusal("the table has no partitions and holds rows, so only a key can tell which are missing")
        return rows
    taken = other.select(*[column(name).cast("string").alias(f"_taken{i}") for i, name in enumerate(names)]).distinct()
    # Spark files an empty string with the nulls.
    same = [
        F.coalesce(column(name).cast("string"), F.lit("")) == F.coalesce(F.col(f"_taken{i}"), F.lit(""))
        for i, name in enumerate(names)
    ]
    return rows.join(F.broadcast(taken), same, "left_anti")


def rebuild(spark: SparkSession) -> DataFrame:
    """Repeats the logged loads whose rows were lost, as far as they only copied rows."""
    if JOB["obstacle"]:
        raise Refusal(f"{JOB['obstacle']}: rebuild the rows in another folder, and name it with --rows")
    table = None
    for load in JOB["loads"]:
        rows = spark.read.format(load["format"]).load(load["source"])
        for name, value in load["filters"].items():
            rows = rows.where(column(name) == value)
        rows = rows.select(*map(column, JOB["columns"]))
        count = rows.count()
        if count != load["rows"]:
            raise Refusal(
                f"{load['source']} gives {count:,} rows, where the lost load wrote {load['rows']:,}: use --rows"
            )
        if table is not None and load["effect"] == "replace-partitions":
            table = without_partitions_of(table, rows) if JOB["partition_columns"] else None
        table = rows if table is None else table.unionByName(rows)
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", metavar="PATH", help="a folder of the table's rows, in the table's format")
    backup = parser.parse_args().rows
    spark = SparkSession.builder.appName("sparkwright backfill").getOrCreate()
    target = Folder(spark, JOB["target"])
    before = target.data_files()
    check_layout(target, before, JOB["partition_columns"])

    rows = Folder(spark, backup).read([""], JOB["format"], JOB["options"]) if backup else rebuild(spark)
    if before:
        rows = without_partitions_of(rows, target.read([""], JOB["format"], JOB["options"]))
    count = rows.count()
    if count == 0:
        print("nothing is missing")
        return
    if target.data_files() != before:
        raise Refusal(f"{target.url} changed while the rows were being rebuilt")

    # Under algorithm 1 a failed job leaves no half of a partition, which a second run would take for the whole.
    options = {**JOB["options"], "mapreduce.fileoutputcommitter.algorithm.version": "1"}
    names = JOB["partition_columns"]
    gathered = rows.repartition(*map(column, names)) if names else rows
    gathered.write.format(JOB["format"]).options(**options).partitionBy(*names).mode("append").save(target.url)
    print(f"added {count:,} rows to {target.url}")


if __name__ == "__main__":
    main()
