/*
summary: Tasks waited for shuffle blocks from other executors
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - stage WHERE fetch_wait_ms >= 500
uses: [timed_stage]
thresholds:
  wait_share: 20%
  note_share: 5%
  warning_share: 15%
*/
SELECT run, execution_id, stage_id, 'estimated' AS basis,
    iif(total_ms >= :warning_share * active_ms, 'warning', 'note') AS severity,
    printf('tasks of stage %d spent %s of their time waiting for %s of shuffle data', stage_id,
        format_percent(1.0 * waste_ms / task_ms), format_bytes(shuffle_remote_bytes)) AS message,
    format_count(nullif(stages - 1, 0), 'more stage') AS detail_also,
    iif(shuffle_remote_bytes / fetch_wait_ms < 1000,
        'so little data cannot fill a network: look for an executor or shuffle service that stalled, or for very many small blocks',
        'shuffle less: select and filter before the shuffle, or broadcast the small side of a join'
        || iif(setting(run, NULL, 'spark.reducer.maxSizeInFlight') IS NULL, char(10) || 'or set spark.reducer.maxSizeInFlight=96m', '')) AS fix,
    fetch_wait_ms AS evidence_fetch_wait_ms,
    total_ms AS evidence_recoverable_ms, stage_ids AS evidence_stages_json, total_waste_ms AS evidence_wasted_task_ms
FROM (
    SELECT *, max(ms), CAST(sum(ms) AS INTEGER) AS total_ms, CAST(sum(waste_ms) AS INTEGER) AS total_waste_ms,
        count(DISTINCT stage_id) AS stages, json_group_array(DISTINCT stage_id) AS stage_ids
    FROM (
        SELECT *, wall_ms * 1.0 * waste_ms / task_ms AS ms
        FROM (SELECT *, min(fetch_wait_ms, task_ms) AS waste_ms FROM timed_stage WHERE fetch_wait_ms > :wait_share * run_time_ms)
    )
    GROUP BY run
) worst
WHERE total_ms >= max(500, :note_share * active_ms)
