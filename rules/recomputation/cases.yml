fires:
  - logs: ../../fixtures/slow/recomputed/logs
    severity: warning
    evidence: {times: 3}
quiet:
  - ../../fixtures/slow/cached/logs
  - ../../fixtures/slow/cache-too-small/logs
  - ../../fixtures/slow/streaming-trigger/logs
