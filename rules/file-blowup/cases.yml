fires:
  - logs: ../../fixtures/cases/spark-2.4.6/scattered-write/logs
    severity: warning
    evidence: {tasks: 40, files: 1194}
  - logs: ../../fixtures/cases/spark-3.5.5/scattered-write/logs
    severity: warning
    evidence: {tasks: 40, partitions: 30, files: 1191, files_after: 30}
  - logs: ../../fixtures/tables/create-as-select-scattered/logs
    severity: warning
    evidence: {files: 160}
  - logs: ../../fixtures/tables/hive-scattered-write/logs
    severity: warning
    evidence: {files: 160}
  - logs: ../../fixtures/delta/scattered-write/logs
    severity: warning
    evidence: {files: 160}
quiet:
  - ../../fixtures/cases/spark-3.5.5/gathered-write/logs
  - ../../fixtures/cases/spark-2.4.6/capped-files/logs
  - ../../fixtures/cases/spark-3.5.5/capped-files/logs
  - ../../fixtures/files/many-large-files/logs
  - ../../fixtures/tables/buckets/logs
  - ../../fixtures/delta/gathered-write/logs
