fires:
  - logs: ../../fixtures/executors/slow-host/logs
    severity: warning
    evidence: {host: 127.0.0.2}
quiet:
  - ../../fixtures/executors/healthy/logs
  - ../../fixtures/executors/wasted-speculation/logs
