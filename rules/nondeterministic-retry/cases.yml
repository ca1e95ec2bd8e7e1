fires:
  - ../../fixtures/retries/stage-retry-on-rand/logs
quiet:
  - ../../fixtures/retries/stage-retry-on-key/logs
