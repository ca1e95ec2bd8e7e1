fires:
  - ../../fixtures/object_store/renaming-committer/logs
quiet:
  - ../../fixtures/object_store/magic-committer/logs
  - ../../fixtures/files/few-files/logs
