fires:
  - ../../fixtures/object_store/dynamic-overwrite-under-magic/logs
quiet:
  - ../../fixtures/object_store/magic-committer/logs
  - ../../fixtures/cases/spark-3.5.5/failed-dynamic-overwrite/logs
