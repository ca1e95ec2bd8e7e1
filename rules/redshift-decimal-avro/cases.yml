fires:
  - {logs: ../../fixtures/cases/spark-3.5.5/redshift-decimal-avro/logs, severity: error, evidence: {load_error: 1207}}
  - {logs: ../../fixtures/cases/spark-2.4.6/redshift-decimal-avro/logs, severity: warning}
  - {logs: ../../fixtures/cases/spark-4.1.2/redshift-decimal-from-source/logs, severity: warning}
  - {logs: ../../fixtures/warehouses/computed-decimal/logs, severity: warning}
quiet:
  - ../../fixtures/cases/spark-3.5.5/redshift-decimal-csv/logs
  - ../../fixtures/cases/spark-4.1.2/redshift-decimal-cast-away/logs
  - ../../fixtures/warehouses/community-decimal/logs
not-checked:
  - ../../fixtures/cases/spark-3.5.5/redshift-decimal-cast-away/logs
  - ../../fixtures/warehouses/decimal-in-between/logs
