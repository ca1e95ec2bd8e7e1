fires:
  - logs: ../../fixtures/slow/jdbc-one-connection/logs
    severity: warning
quiet:
  - ../../fixtures/slow/jdbc-four-connections/logs
