fires:
  - logs: ../../fixtures/slow/cache-too-small/logs
    severity: warning
quiet:
  - ../../fixtures/slow/cached/logs
