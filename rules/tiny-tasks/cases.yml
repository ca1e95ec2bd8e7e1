fires:
  - logs: ../../fixtures/cases/spark-3.5.5/slow-tiny-tasks/logs
    severity: warning
  - ../../fixtures/cases/spark-4.1.2/slow-tiny-tasks/logs
  - ../../fixtures/advice/tiny-input/logs/local-1798922535915.zstd
  - ../../fixtures/advice/tiny-shuffle/logs/local-1798922444862.zstd
quiet:
  - ../../fixtures/cases/spark-3.5.5/slow-nothing-wrong/logs
  - ../../fixtures/slow/even/logs
