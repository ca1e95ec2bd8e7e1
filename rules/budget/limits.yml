budgets:
  - files-written: 100
