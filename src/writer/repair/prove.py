"""Tells whether each row under rows/_side=leaves has a twin of its own under rows/_side=stays, in the same _folder."""

import json
from pathlib import Path

from table_folder import DataFrame, F, Folder, SparkSession, column, comparable

SCRATCH = Path(__file__).resolve().parent
JOB = json.loads((SCRATCH / "job.json").read_text(encoding="utf-8"))
STRICT = {"mergeSchema": "true", "mode": "FAILFAST", "primitivesAsString": "true"}


def load_time_columns(rows: DataFrame) -> "list[str]":
    """The columns that hold one value, a time at which the application that wrote them was running."""
    names = [
        field.name for field in rows.schema if field.dataType.typeName() in ("timestamp", "timestamp_ntz", "string")
    ]
    names = [name for name in names if name not in ("_side", "_folder")]
    if not names:
        return []
    times = [column(name).cast("timestamp").cast("double") for name in names]
    bounds = rows.agg(F.count("*"), *[figure(time) for time in times for figure in (F.min, F.max, F.count)]).head()
    return [
        name
        for name, first, last, count in zip(names, bounds[1::3], bounds[2::3], bounds[3::3])
        if count == bounds[0] > 0 and first == last and JOB["from_ms"] - 1000 <= first * 1000 <= JOB["until_ms"]
    ]


def compare(spark: SparkSession) -> "dict[str, object]":
    options = {**JOB["options"], **STRICT, **({"multiLine": "true"} if JOB["format"] == "csv" else {})}
    rows = Folder(spark, f"file:{SCRATCH}/rows").read([""], JOB["format"], options)
    leaves = F.col("_side") == "leaves"
    named = [name.lower() for name in JOB["ignored"]]
    ignored = [name for name in rows.columns if name.lower() in named]
    ignored += [name for name in load_time_columns(rows.where(leaves)) if name not in ignored]
    compared = [name for name in rows.columns if name not in (*ignored, "_side")]
    if compared == ["_folder"]:
        return {"error": "no column is left to compare"}

    groups = rows.groupBy(*[comparable(rows, name).alias(f"c{i}") for i, name in enumerate(compared)])
    counts = groups.agg(F.sum(leaves.cast("int")).alias("leaving"), F.sum((~leaves).cast("int")).alias("staying"))
    surplus = F.greatest(F.col("leaving") - F.col("staying"), F.lit(0))
    total, unmatched = counts.agg(F.sum("leaving"), F.sum(surplus)).head()
    return {"rows": total or 0, "unmatched": unmatched or 0, "ignored": ", ".join(ignored)}


def main() -> None:
    spark = SparkSession.builder.appName("sparkwright proof").config("spark.sql.ansi.enabled", "false").getOrCreate()
    try:
        verdict = compare(spark)
    except Exception as error:
        verdict = {"error": str(error).strip().partition("\n")[0]}
    (SCRATCH / "verdict.json").write_text(json.dumps(verdict))


if __name__ == "__main__":
    main()
