fires:
  - ../../fixtures/slow/large-partitions/logs
quiet:
  - ../../fixtures/slow/modest-partitions/logs
