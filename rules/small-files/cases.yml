fires:
  - ../../fixtures/files/small-files/logs
  - ../../fixtures/rdd/small-files/logs
quiet:
  - ../../fixtures/files/few-files/logs
  - ../../fixtures/files/many-large-files/logs
  - ../../fixtures/tables/buckets/logs
