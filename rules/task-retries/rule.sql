/*
summary: Time was lost to tasks that failed and ran again
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - run WHERE tasks_failed > 0
uses: [timed_stage]
thresholds:
  note_share: 5%
  warning_share: 15%
*/
SELECT run, execution_id, stage_id, 'estimated' AS basis,
    iif(total_ms >= :warning_share * active_ms, 'warning', 'note') AS severity,
    printf('%s of stage %d failed after %s of work, and ran again', format_count(failures, 'task'), stage_id,
        format_duration(waste_ms)) AS message,
    error_headline(failure) AS detail_error,
    format_count(nullif(stages - 1, 0), 'more stage') AS detail_also,
    'cure the error, or retry the call that fails inside the task, so that the task''s earlier work is kept' AS fix,
    failures AS evidence_tasks_failed,
    total_ms AS evidence_recoverable_ms, stage_ids AS evidence_stages_json, total_waste_ms AS evidence_wasted_task_ms
FROM (
    SELECT *, max(ms), CAST(sum(ms) AS INTEGER) AS total_ms, CAST(sum(waste_ms) AS INTEGER) AS total_waste_ms,
        count(DISTINCT stage_id) AS stages, json_group_array(DISTINCT stage_id) AS stage_ids
    FROM (
        SELECT *, wall_ms * 1.0 * waste_ms / task_ms AS ms
        FROM (
            SELECT s.*, max(e.task_ms), sum(e.task_ms) AS waste_ms, sum(e.tasks) AS failures,
                coalesce(e.class || ': ', '') || coalesce(e.message, e.reason) AS failure
            FROM timed_stage s JOIN task_error e USING (run, stage_id, stage_attempt)
            WHERE s.tasks_failed > 0 AND s.outcome = 'succeeded' AND e.reason IN ('ExceptionFailure', 'TaskResultLost', 'UnknownReason')
            GROUP BY run, stage_id, stage_attempt
        )
    )
    GROUP BY run
) worst
WHERE total_ms >= max(500, :note_share * active_ms)
