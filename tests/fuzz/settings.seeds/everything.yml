fail-on: warning
baseline: baseline.json
expect-writes: 3
rule-time-limit: 1 min 30 s
timezone: Europe/Berlin
price-per-core-hour: 0.05
currency: EUR
workload-property: spark.job
owner-property: spark.owner
workloads: [{pattern: '^(\w+)-\d+', name: '\1'}]
rules:
  spill: off
  task-skew: {severity: note, ratio: 4, min_task: 2s, note_share: 10%}
targets: {full-refresh: &tables [dim.*], append-only: *tables}
budgets:
  - {run-time: [1 h, +20%], shuffle: 1.5 GiB, files-written: "1,000", against: app-1}
  - {job: orders_*, core-hours: 2.5, spill: 0, failed-tasks: 0}
waivers:
  - {rule: static-overwrite, job: "*", target: "s3a://lake/orders/", reason: known, expires: 2026-01-31}
