fires:
  - logs: ../../fixtures/slow/query-loop/logs
    evidence: {jobs: 150}
quiet:
  - logs: ../../fixtures/executors/idle/logs
    thresholds: {min_jobs: 10}
  - ../../fixtures/slow/streaming-trigger/logs
