fires:
  - logs: ../../fixtures/slow/collections/logs
    severity: warning
quiet:
  - ../../fixtures/cases/spark-3.5.5/slow-nothing-wrong/logs
  - ../../fixtures/cases/spark-3.5.5/slow-tiny-tasks/logs
