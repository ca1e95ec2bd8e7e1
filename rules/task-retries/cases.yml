fires:
  - logs: ../../fixtures/slow/late-task-failures/logs
    severity: warning
    evidence: {tasks_failed: 3}
quiet:
  - ../../fixtures/slow/early-task-failures/logs
  - ../../fixtures/slow/failed-job/logs
