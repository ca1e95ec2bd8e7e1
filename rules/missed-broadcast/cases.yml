fires:
  - ../../fixtures/slow/broadcast-off/logs
quiet:
  - ../../fixtures/slow/broadcast-on/logs
  - ../../fixtures/slow/duplicate-keys/logs
