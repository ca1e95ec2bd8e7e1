/*
summary: Executors used a small part of their heap
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - executor WHERE peak_heap_bytes > 0 AND executor_id <> 'driver'
  - run WHERE disk_spill_bytes = 0 AND tasks_failed = 0 AND gc_ms * 10 < run_time_ms
thresholds:
  max_use: 25%
  min_heap: 4 GiB
  min_work: 10 s
*/
SELECT run, 'note' AS severity, 'estimated' AS basis,
    printf('no executor was seen to use more than %s of its %s heap', format_bytes(peak), format_bytes(heap)) AS message,
    'the heap is sampled, so a brief peak can be missed' AS detail_model,
    printf('try spark.executor.memory=%dg', (2 * peak >> 30) + 1) AS fix,
    peak AS evidence_peak_heap_bytes, heap AS evidence_heap_bytes
FROM (
    SELECT run, max(peak_heap_bytes) AS peak, parse_size(setting(run, NULL, 'spark.executor.memory'), 'm') AS heap
    FROM judged_run JOIN timeline USING (run) JOIN executor USING (run)
    WHERE executor_id <> 'driver' AND session = 'batch' AND stages_ms >= :min_work
        AND NOT EXISTS (SELECT 1 FROM cache WHERE cache.run = executor.run AND NOT on_disk)
        AND NOT EXISTS (SELECT 1 FROM stage WHERE stage.run = executor.run AND gc_ms > max(run_time_ms / 5, 5000))
    GROUP BY run
)
WHERE heap >= :min_heap AND peak < :max_use * heap
