/*
summary: Data was cached and used only once
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - cache WHERE stages <= 2
  - run WHERE log_state = 'complete' AND outcome <> 'failed'
uses: [timed_stage]
thresholds:
  note_share: 10%
*/
SELECT run, execution_id, stage_id, 'observed' AS basis,
    'note' AS severity,
    printf('stage %d cached %s that nothing used a second time', stage_id, format_count(partitions, 'partition')) AS message,
    printf('%s, %s of the run', format_duration(total_ms), format_percent(1.0 * total_ms / run_ms)) AS detail_takes,
    format_count(nullif(stages - 1, 0), 'more stage') AS detail_also,
    'remove the cache() or persist()' AS fix,
    total_ms AS evidence_at_stake_ms, stage_ids AS evidence_stages_json
FROM (
    SELECT *, max(ms), CAST(sum(ms) AS INTEGER) AS total_ms,
        count(DISTINCT stage_id) AS stages, json_group_array(DISTINCT stage_id) AS stage_ids
    FROM (
        SELECT s.*, s.wall_ms AS ms, max(c.partitions) AS partitions
        FROM judged_run JOIN cache c USING (run) JOIN timed_stage s ON s.run = c.run AND s.stage_id = c.first_stage_id
        WHERE s.session = 'batch' AND c.name NOT LIKE 'Delta %' AND (c.stages = 1
            -- From Spark 3.5 a query fills a cache in a stage of its own before it reads it.
            OR (c.stages = 2 AND s.is_result AND version_at_least(s.spark_version, '3.5') AND s.adaptive
                AND s.execution_id = (SELECT max(execution_id) FROM stage WHERE run = c.run AND stage_id = c.last_stage_id)))
            AND (SELECT count(*) FROM operator WHERE run = s.run AND execution_id = s.execution_id AND name = 'InMemoryTableScan') <= 1
        GROUP BY s.run, s.stage_id, s.stage_attempt
    )
    GROUP BY run
) worst
WHERE total_ms >= max(500, :note_share * active_ms)
