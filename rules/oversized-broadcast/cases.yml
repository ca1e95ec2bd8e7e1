fires:
  - ../../fixtures/slow/huge-broadcast/logs
quiet:
  - ../../fixtures/slow/broadcast-on/logs
