fires:
  - ../../fixtures/files/rows-collapse/logs
  - ../../fixtures/files/rows-jump/logs
quiet:
  - ../../fixtures/files/rows-steady/logs
  - ../../fixtures/files/rolling-rebuild/logs
