fires:
  - logs: ../../fixtures/slow/python-function/logs
    severity: warning
  - ../../fixtures/slow/python-function-spark-4.1/logs
quiet:
  - ../../fixtures/slow/brief-python-function/logs
