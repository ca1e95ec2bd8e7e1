fires:
  - logs: ../../fixtures/cases/spark-3.5.5/slow-driver/logs
    severity: warning
    evidence: {gaps: 1}
  - ../../fixtures/cases/spark-4.1.2/slow-driver/logs
quiet:
  - ../../fixtures/slow/selective-join-last/logs
  - ../../fixtures/slow/notebook-pause/logs
  - ../../fixtures/slow/streaming-trigger/logs
  - ../../fixtures/slow/slow-renames/logs
  - ../../fixtures/cases/spark-3.5.5/slow-nothing-wrong/logs
