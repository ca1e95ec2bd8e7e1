fires:
  - ../../fixtures/jdbc/task-retry-without-transactions/logs
quiet:
  - ../../fixtures/jdbc/task-retry-in-transaction/logs
