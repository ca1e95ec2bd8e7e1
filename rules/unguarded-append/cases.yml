fires:
  - logs: ../../fixtures/cases/spark-3.5.5/append-next-day/logs
    severity: note
  - logs: ../../fixtures/delta/append-next-day/logs
    severity: note
  - logs: ../../fixtures/jdbc/append-next-day/logs
    severity: note
quiet:
  - ../../fixtures/cases/spark-3.5.5/dynamic-option/logs
  - ../../fixtures/delta/delete-then-append/logs
  - ../../fixtures/delta/idempotent-append-rerun/logs
  - ../../fixtures/delta/merge-rerun/logs
  - ../../fixtures/streaming/file-sink-restart/logs
  - ../../fixtures/warehouses/delete-then-append/logs
