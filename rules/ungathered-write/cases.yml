fires:
  - logs: ../../fixtures/files/rolling-rebuild/logs
    severity: note
  - logs: ../../fixtures/delta/full-refresh/logs
    severity: note
quiet:
  - ../../fixtures/cases/spark-3.5.5/gathered-write/logs
  - ../../fixtures/delta/gathered-write/logs
  - ../../fixtures/tables/buckets/logs
  - ../../fixtures/tables/hive-insert-next-day/logs
