/*
summary: Tasks spent much of their time in garbage collection
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - run WHERE gc_ms >= 500 AND longest_task_ms > 100
  - stage WHERE gc_ms >= 500 AND gc_ms * 10 >= run_time_ms AND duration_p50_ms > 100
uses: [timed_stage]
thresholds:
  gc_share: 20%
  note_share: 5%
  warning_share: 15%
*/
SELECT run, execution_id, stage_id, 'estimated' AS basis,
    iif(total_ms >= :warning_share * active_ms, 'warning', 'note') AS severity,
    printf('garbage collection took %s of the task time of stage %d', format_percent(min(1.0 * gc_ms / run_time_ms, 1)), stage_id) AS message,
    format_count(nullif(stages - 1, 0), 'more stage') AS detail_also,
    printf('raise %s, or give each task less data', (
        SELECT key || coalesce(' from ' || setting(run, NULL, key), '')
        FROM (SELECT iif(slowest_executor_id = 'driver', 'spark.driver.memory', 'spark.executor.memory') AS key)))
    || iif(EXISTS (SELECT 1 FROM cache WHERE cache.run = worst.run AND in_memory), char(10) || 'unpersist cached data once it has served', '') AS fix,
    gc_ms AS evidence_gc_ms,
    total_ms AS evidence_recoverable_ms, stage_ids AS evidence_stages_json, total_waste_ms AS evidence_wasted_task_ms
FROM (
    SELECT *, max(ms), CAST(sum(ms) AS INTEGER) AS total_ms, CAST(sum(waste_ms) AS INTEGER) AS total_waste_ms,
        count(DISTINCT stage_id) AS stages, json_group_array(DISTINCT stage_id) AS stage_ids
    FROM (
        SELECT *, wall_ms * 1.0 * waste_ms / task_ms AS ms
        FROM (
            SELECT *, min(gc_ms, run_time_ms) - 0.05 * run_time_ms AS waste_ms FROM timed_stage
            WHERE gc_ms >= :gc_share * run_time_ms AND duration_p50_ms > 100
        )
    )
    GROUP BY run
) worst
WHERE total_ms >= max(500, :note_share * active_ms)
