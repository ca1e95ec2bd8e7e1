fires:
  - logs: ../../fixtures/files/small-files/logs
    settings: limits.yml
    severity: error
    evidence: {measure: files-written, limit: 100}
quiet:
  - logs: ../../fixtures/files/few-files/logs
    settings: limits.yml
