fires:
  - logs: ../../fixtures/cases/spark-3.5.5/path-exists/logs
    severity: warning
    basis: observed
  - logs: ../../fixtures/cases/spark-2.4.6/path-exists/logs
    severity: warning
    basis: inferred
  - logs: ../../fixtures/delta/path-exists/logs
    severity: warning
  - logs: ../../fixtures/jdbc/table-exists/logs
    severity: warning
quiet:
  - ../../fixtures/cases/spark-3.5.5/ignored-write/logs
  - ../../fixtures/cases/spark-3.5.5/create-table/logs
