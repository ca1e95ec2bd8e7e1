fires:
  - logs: ../../fixtures/slow/slow-renames/logs
    severity: warning
    evidence: {files: 24}
quiet:
  - ../../fixtures/slow/fast-renames/logs
