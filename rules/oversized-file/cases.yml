fires:
  - ../../fixtures/files/oversized-file/logs
quiet:
  - ../../fixtures/files/capped-large-partition/logs
  - ../../fixtures/files/many-large-files/logs
