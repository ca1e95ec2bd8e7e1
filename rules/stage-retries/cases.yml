fires:
  - logs: ../../fixtures/executors/lost-shuffle-files/logs
    severity: warning
quiet:
  - ../../fixtures/executors/healthy/logs
  - ../../fixtures/slow/failed-job/logs
