fires:
  - logs: ../../fixtures/cases/spark-3.5.5/slow-spill/logs
    severity: warning
  - ../../fixtures/cases/spark-4.1.2/slow-spill/logs
  - ../../fixtures/advice/cramped-sort/logs/local-1798922457476.zstd
  - ../../fixtures/advice/coarse-sort/logs/local-1798922473313.zstd
quiet:
  - ../../fixtures/cases/spark-3.5.5/slow-nothing-wrong/logs
  - ../../fixtures/advice/cramped-sort/logs/local-1798922466031.zstd
