fires:
  - ../../fixtures/slow/cached-for-nothing/logs
quiet:
  - ../../fixtures/slow/cached/logs
  - ../../fixtures/slow/cache-too-small/logs
