fires:
  - logs: ../../fixtures/cases/spark-2.4.6/read-of-half-written-output/logs
    severity: warning
  - logs: ../../fixtures/cases/spark-4.1.2/read-of-half-written-output/logs
    severity: warning
quiet:
  - ../../fixtures/files/healing-reload/logs
  - ../../fixtures/files/reused-staging-path/logs
  - ../../fixtures/delta/concurrent-appends/logs
  - ../../fixtures/cases/spark-3.5.5/self-overwrite/logs
