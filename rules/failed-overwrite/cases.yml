fires:
  - logs: ../../fixtures/cases/spark-2.4.6/failed-overwrite/logs
    severity: error
    evidence: {partitions_lost: 30}
  - logs: ../../fixtures/cases/spark-4.1.2/failed-overwrite/logs
    severity: error
    evidence: {partitions_lost: 30}
  - logs: ../../fixtures/tables/failed-overwrite/logs
    severity: error
  - logs: ../../fixtures/hudi/failed-overwrite/logs
    severity: error
  - logs: ../../fixtures/jdbc/failed-overwrite/logs
    severity: error
  - logs: ../../fixtures/warehouses/failed-overwrite-without-staging-table/logs
    severity: error
quiet:
  - ../../fixtures/cases/spark-3.5.5/failed-dynamic-overwrite/logs
  - ../../fixtures/tables/hive-failed-overwrite/logs
  - ../../fixtures/delta/failed-overwrite/logs
  - ../../fixtures/iceberg/failed-overwrite/logs
  - ../../fixtures/warehouses/failed-overwrite-in-transaction/logs
  - ../../fixtures/retries/overwrite-after-kill/logs
