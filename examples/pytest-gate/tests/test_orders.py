import pytest
from jobs.orders import publish_day


@pytest.fixture
def landing(spark, tmp_path):
    path = str(tmp_path / "landing")
    spark.sql("VALUES (1, '2026-01-02'), (2, '2026-01-03'), (3, '2026-01-03') AS t(order_id, day)").write.parquet(path)
    return path


@pytest.mark.expect_writes(2)
def test_a_day_is_published(spark, landing, tmp_path):
    lake = str(tmp_path / "orders")
    publish_day(spark, landing, lake, "2026-01-03")
    assert sorted(row.order_id for row in spark.read.parquet(lake).collect()) == [2, 3]
