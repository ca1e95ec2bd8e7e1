fires:
  - ../../fixtures/cases/spark-3.5.5/redshift-long-string/logs
  - ../../fixtures/warehouses/community-long-string/logs
quiet:
  - ../../fixtures/cases/spark-3.5.5/redshift-decimal-csv/logs
  - ../../fixtures/warehouses/community-decimal/logs
not-checked:
  - ../../fixtures/cases/spark-3.1.3/redshift-decimal-csv/logs
