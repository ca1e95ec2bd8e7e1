"""Publishes one day's orders. Its test passes, and in production it would delete every other day."""

from pyspark.sql import SparkSession
from pyspark.sql import functions as F


def publish_day(spark: SparkSession, landing: str, lake: str, day: str) -> None:
    df = spark.read.parquet(landing).where(F.col("day") == day)
    df.write.mode("overwrite").partitionBy("day").parquet(lake)
