fires:
  - logs: ../../fixtures/cases/spark-2.4.6/concurrent-appends/logs
    severity: warning
  - logs: ../../fixtures/cases/spark-4.1.2/concurrent-appends/logs
    severity: warning
quiet:
  - ../../fixtures/files/backfills-into-separate-folders/logs
  - ../../fixtures/delta/concurrent-appends/logs
  - ../../fixtures/iceberg/concurrent-appends/logs
  - ../../fixtures/cases/spark-3.5.5/append-retry-in-app/logs
