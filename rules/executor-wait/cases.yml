fires:
  - ../../fixtures/executors/late-executors/logs
quiet:
  - ../../fixtures/executors/healthy/logs
  - ../../fixtures/executors/released/logs
