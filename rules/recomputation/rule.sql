/*
summary: The same scan or subplan was computed several times
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - run WHERE executions > 0 AND (SELECT count(*) FROM stage_time WHERE run = id AND wall_ms >= 1000) > 1
uses: [timed_stage]
thresholds:
  note_share: 5%
  warning_share: 15%
*/
SELECT run, execution_id, stage_id, operator_id, 'estimated' AS basis,
    iif(total_ms >= :warning_share * active_ms, 'warning', 'note') AS severity,
    printf('%s, with the same %s, ran %d times', iif(is_subplan, 'one subplan', operator), format_count(rows, 'row'), times) AS message,
    printf('first in stage %d; the saving assumes that reading a kept copy is free', first_stage_id) AS detail_model,
    format_count(nullif(stages - 1, 0), 'more stage') AS detail_also,
    'persist() the DataFrame that these queries share, and unpersist() it after the last; or write it out once' AS fix,
    times AS evidence_times,
    total_ms AS evidence_recoverable_ms, stage_ids AS evidence_stages_json, total_waste_ms AS evidence_wasted_task_ms
FROM (
    SELECT *, max(ms), CAST(sum(ms) AS INTEGER) AS total_ms, CAST(sum(waste_ms) AS INTEGER) AS total_waste_ms,
        count(DISTINCT stage_id) AS stages, json_group_array(DISTINCT stage_id) AS stage_ids
    FROM (
        SELECT *, max(shared_ms) AS ms, task_ms * shared_ms / wall_ms AS waste_ms
        FROM (
            -- The stages also do work of their own, so the shortest of them bounds what they share.
            SELECT s.*, o.operator_id, trim(o.name) AS operator, o.rows, min(s.wall_ms) OVER same AS shared_ms,
                count(*) OVER same AS times, min(s.stage_id) OVER same AS first_stage_id, o.name = 'Exchange' AS is_subplan
            FROM judged_run CROSS JOIN operator o USING (run) CROSS JOIN timed_stage s ON s.run = o.run AND s.stage_id = o.stage_id
            WHERE s.wall_ms >= 1000 AND s.outcome = 'succeeded' AND s.stage_attempt = 0 AND s.session <> 'streaming' AND o.rows > 0
                AND (o.name = 'Exchange' OR o.name GLOB 'Scan *' OR o.name GLOB 'BatchScan*')
                AND NOT EXISTS (SELECT 1 FROM operator x WHERE x.run = o.run AND x.execution_id = o.execution_id AND (
                    (x.name = 'InMemoryTableScan' AND o.operator_id BETWEEN x.operator_id AND x.last_id)
                    OR (x.name GLOB '*ExistingRDD*' AND x.operator_id BETWEEN o.operator_id AND o.last_id)))
            WINDOW same AS (PARTITION BY o.run, o.subtree, o.rows, o.bytes)
        )
        WHERE stage_id > first_stage_id
        GROUP BY run, stage_id
    )
    GROUP BY run
) worst
WHERE total_ms >= max(500, :note_share * active_ms)
