fires:
  - logs: ../../fixtures/cases/spark-3.5.5/slow-skew/logs
    severity: warning
    evidence: {cause: data}
  - ../../fixtures/cases/spark-4.1.2/slow-skew/logs
  - ../../fixtures/advice/hot-key/logs/local-1798922394032.zstd
  - ../../fixtures/advice/skewed-join/logs/local-1798922409877.zstd
quiet:
  - ../../fixtures/cases/spark-3.5.5/slow-nothing-wrong/logs
  - ../../fixtures/executors/slow-host/logs
  - ../../fixtures/advice/hot-key/logs/local-1798922402156.zstd
  - ../../fixtures/advice/skewed-join/logs/local-1798922417968.zstd
