fires:
  - logs: ../../fixtures/slow/small-files/logs
    severity: warning
    evidence: {files: 25000}
quiet:
  - ../../fixtures/slow/few-files/logs
