fires:
  - logs: ../../fixtures/cases/spark-2.4.6/partition-per-customer/logs
    severity: warning
    evidence: {partitions: 1200}
  - logs: ../../fixtures/cases/spark-4.1.2/partition-per-customer/logs
    severity: warning
    evidence: {partitions: 1200}
quiet:
  - ../../fixtures/cases/spark-3.5.5/gathered-write/logs
  - ../../fixtures/cases/spark-3.5.5/scattered-write/logs
  - ../../fixtures/tables/buckets/logs
