fires:
  - logs: ../../fixtures/cases/spark-2.4.6/self-overwrite/logs
    severity: error
    evidence: {partitions_lost: 30}
  - logs: ../../fixtures/cases/spark-4.1.2/self-overwrite/logs
    severity: error
  - logs: ../../fixtures/jdbc/self-overwrite/logs
    severity: error
quiet:
  - ../../fixtures/files/dynamic-compaction/logs
  - ../../fixtures/delta/self-overwrite/logs
  - ../../fixtures/iceberg/self-overwrite/logs
  - ../../fixtures/cases/spark-3.5.5/full-refresh/logs
