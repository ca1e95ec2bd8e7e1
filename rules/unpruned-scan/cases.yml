fires:
  - ../../fixtures/slow/unpruned/logs
quiet:
  - ../../fixtures/slow/pruned/logs
  - ../../fixtures/slow/whole-table/logs
