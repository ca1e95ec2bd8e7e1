fires:
  - logs: ../../fixtures/executors/stalled-peer/logs
    severity: warning
quiet:
  - ../../fixtures/executors/healthy/logs
