fires:
  - logs: ../../fixtures/cases/spark-2.4.6/append-after-failure-committer-v2/logs
    severity: warning
    evidence: {committed_rows: 4500}
  - logs: ../../fixtures/cases/spark-4.1.2/append-after-failure-committer-v2/logs
    severity: warning
    evidence: {committed_rows: 4500}
quiet:
  - ../../fixtures/files/committer-v2-without-failure/logs
  - ../../fixtures/cases/spark-3.5.5/append-after-failure/logs
  - ../../fixtures/cases/spark-3.5.5/jdbc-append-after-failure/logs
