fires:
  - logs: ../../fixtures/slow/global-window/logs
    severity: warning
quiet:
  - ../../fixtures/slow/window-by-customer/logs
  - ../../fixtures/cases/spark-3.5.5/slow-single-task/logs
