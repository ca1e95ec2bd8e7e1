fires:
  - logs: ../../fixtures/cases/spark-3.5.5/slow-single-task/logs
    severity: warning
  - ../../fixtures/cases/spark-4.1.2/slow-single-task/logs
  - ../../fixtures/advice/one-task/logs/local-1798922425195.zstd
quiet:
  - ../../fixtures/cases/spark-3.5.5/slow-nothing-wrong/logs
  - ../../fixtures/slow/short-run/logs
  - ../../fixtures/slow/global-window/logs
  - ../../fixtures/slow/jdbc-one-connection/logs
  - ../../fixtures/advice/one-task/logs/local-1798922432273.zstd
