/*
summary: Shuffle output was lost, and stages ran again
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - run WHERE stages_failed > 0
  - stage WHERE stage_attempt > 0
uses: [timed_stage]
thresholds:
  note_share: 5%
  warning_share: 15%
*/
SELECT run, execution_id, stage_id, 'estimated' AS basis,
    iif(total_ms >= :warning_share * active_ms, 'warning', 'note') AS severity,
    printf('stage %d failed and was retried, which repeated %s of work', failed_stage_id, format_duration(total_waste_ms)) AS message,
    error_headline(failure) AS detail_error,
    format_count(nullif(stages - 1, 0), 'more stage') AS detail_also,
    iif(setting(run, NULL, 'spark.shuffle.service.enabled') LIKE 'true',
        'find why the host, its disk or its shuffle service failed',
        'find why the executor or its disk was lost; an external shuffle service keeps shuffle files when an executor dies') AS fix,
    total_ms AS evidence_recoverable_ms, stage_ids AS evidence_stages_json, total_waste_ms AS evidence_wasted_task_ms
FROM (
    SELECT *, max(ms), CAST(sum(ms) AS INTEGER) AS total_ms, CAST(sum(waste_ms) AS INTEGER) AS total_waste_ms,
        count(DISTINCT stage_id) AS stages, json_group_array(DISTINCT stage_id) AS stage_ids
    FROM (
        SELECT s.*, s.wall_ms AS ms, s.task_ms AS waste_ms, f.stage_id AS failed_stage_id, f.error AS failure
        FROM (
            SELECT f.run, f.job_id, f.stage_id, f.stage_attempt, f.parent_ids, f.submitted_at, f.error, next.submitted_at AS retried_at
            FROM judged_run JOIN stage f USING (run) CROSS JOIN stage next
                ON next.run = f.run AND next.stage_id = f.stage_id AND next.stage_attempt = f.stage_attempt + 1
            WHERE f.outcome = 'failed'
        ) f JOIN timed_stage s ON s.run = f.run AND s.job_id = f.job_id
        WHERE (s.stage_id = f.stage_id AND s.stage_attempt = f.stage_attempt)
            OR (s.stage_id < f.stage_id AND s.submitted_at > f.submitted_at AND s.submitted_at <= f.retried_at
                AND (s.stage_attempt > 0 OR s.stage_id IN (SELECT value FROM json_each(f.parent_ids))))
        GROUP BY s.run, s.stage_id, s.stage_attempt
    )
    GROUP BY run
) worst
WHERE total_ms >= max(500, :note_share * active_ms)
