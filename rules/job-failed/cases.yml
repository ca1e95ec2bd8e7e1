fires:
  - logs: ../../fixtures/slow/failed-job/logs
    severity: warning
  - ../../fixtures/slow/failed-job-spark-4.1/logs
  - ../../fixtures/executors/out-of-memory/logs
quiet:
  - ../../fixtures/slow/cancelled-job/logs
  - ../../fixtures/slow/late-task-failures/logs
