fires:
  - ../../fixtures/executors/wasted-speculation/logs
quiet:
  - ../../fixtures/executors/useful-speculation/logs
  - ../../fixtures/executors/healthy/logs
