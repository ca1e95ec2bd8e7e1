fires:
  - logs: ../../fixtures/slow/duplicate-keys/logs
    severity: warning
    evidence: {rows: 5000000}
  - logs: ../../fixtures/slow/selective-join-last/logs
    evidence: {rows: 1600000}
quiet:
  - ../../fixtures/slow/broadcast-off/logs
