fires:
  - logs: ../../fixtures/slow/cross-join/logs
    severity: warning
    evidence: {pairs: 4000000}
  - ../../fixtures/slow/range-join/logs
quiet:
  - ../../fixtures/slow/join-with-total/logs
  - ../../fixtures/slow/broadcast-on/logs
