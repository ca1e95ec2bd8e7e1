fires:
  - ../../fixtures/executors/oversized/logs
quiet:
  - ../../fixtures/executors/healthy/logs
