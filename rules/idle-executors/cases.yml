fires:
  - logs: ../../fixtures/executors/idle/logs
    thresholds: {min_idle: 30 s}
quiet:
  - logs: ../../fixtures/executors/healthy/logs
    thresholds: {min_idle: 1 s}
  - ../../fixtures/executors/released/logs
  - ../../fixtures/slow/notebook-pause/logs
