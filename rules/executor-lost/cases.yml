fires:
  - logs: ../../fixtures/executors/killed-executor/logs
    severity: warning
    evidence: {cause: memory}
  - logs: ../../fixtures/executors/out-of-memory/logs
    evidence: {cause: heap, executors: 2}
  - logs: ../../fixtures/executors/decommissioned/logs
    evidence: {cause: preemption}
quiet:
  - ../../fixtures/executors/released/logs
  - ../../fixtures/executors/healthy/logs
