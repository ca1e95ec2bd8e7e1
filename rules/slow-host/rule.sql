/*
summary: Tasks on one host ran far longer than the same tasks elsewhere
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - run WHERE longest_task_ms >= 5000
  - run WHERE executors > 1
uses: [timed_stage, lagging_host]
supersedes: [idle-executors]
thresholds:
  note_share: 5%
  warning_share: 15%
*/
SELECT run, execution_id, stage_id, 'estimated' AS basis,
    iif(total_ms >= :warning_share * active_ms, 'warning', 'note') AS severity,
    printf('tasks of stage %d took %s on %s, and %s elsewhere', stage_id, format_duration(host_ms), host,
        format_duration(elsewhere_ms)) AS message,
    printf('its %s read no more than the others, so the data is not the cause', format_count(host_tasks, 'task')) AS detail_why,
    format_count(nullif(stages - 1, 0), 'more stage') AS detail_also,
    'check that host''s disks, network and other tenants, or take it out of the cluster'
        || iif(output_records > 0 OR setting(run, NULL, 'spark.speculation') LIKE 'true', '',
               char(10) || 'spark.speculation=true would run its late tasks again elsewhere') AS fix,
    host AS evidence_host,
    total_ms AS evidence_recoverable_ms, stage_ids AS evidence_stages_json, total_waste_ms AS evidence_wasted_task_ms,
    CAST(total_ms * slots AS INTEGER) AS evidence_idle_slot_ms
FROM (
    SELECT *, max(ms), CAST(sum(ms) AS INTEGER) AS total_ms, CAST(sum(waste_ms) AS INTEGER) AS total_waste_ms,
        count(DISTINCT stage_id) AS stages, json_group_array(DISTINCT stage_id) AS stage_ids
    FROM (
        SELECT *, max(0, wall_ms - even_ms * (1 - 1.0 * waste_ms / task_ms)) AS ms
        FROM (
            SELECT s.*, host, host_tasks, host_ms, elsewhere_ms, max(host_tasks * (host_ms - elsewhere_ms)) AS waste_ms
            FROM lagging_host JOIN timed_stage s USING (run, stage_id, stage_attempt) GROUP BY run, stage_id, stage_attempt
        )
    )
    GROUP BY run
) worst
WHERE total_ms >= max(500, :note_share * active_ms)
