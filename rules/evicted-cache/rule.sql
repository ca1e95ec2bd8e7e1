/*
summary: Cached data did not fit in memory, and was computed again
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - cache WHERE NOT on_disk AND stages > 1
uses: [timed_stage]
thresholds:
  note_share: 5%
  warning_share: 15%
*/
SELECT run, execution_id, stage_id, 'estimated' AS basis,
    iif(total_ms >= :warning_share * active_ms, 'warning', 'note') AS severity,
    printf('stage %d computed %s of a cached dataset again', stage_id, format_percent(share)) AS message,
    format_count(nullif(stages - 1, 0), 'more stage') AS detail_also,
    'persist(StorageLevel.MEMORY_AND_DISK), or cache fewer columns' AS fix,
    total_ms AS evidence_recoverable_ms, stage_ids AS evidence_stages_json, total_waste_ms AS evidence_wasted_task_ms
FROM (
    SELECT *, max(ms), CAST(sum(ms) AS INTEGER) AS total_ms, CAST(sum(waste_ms) AS INTEGER) AS total_waste_ms,
        count(DISTINCT stage_id) AS stages, json_group_array(DISTINCT stage_id) AS stage_ids
    FROM (
        SELECT s.*, s.wall_ms * again.share AS ms, s.task_ms * again.share AS waste_ms, max(again.share) AS share
        FROM (
            SELECT run, stage_id, iif(sum(made) OVER same >= 1.2 * max(max(made, served)) OVER same
                AND stage_id > min(stage_id) OVER same, 1.0 * made / max(max(made, served)) OVER same, 0) AS share
            FROM (
                -- The operators beneath a cache's scan count rows only when the cache has to be filled.
                SELECT c.run, o.stage_id, o.subtree, min(o.operator_id), o.rows AS made, coalesce(c.rows, 0) AS served
                FROM judged_run JOIN operator c USING (run) CROSS JOIN operator o ON o.run = c.run AND o.execution_id = c.execution_id
                    AND o.operator_id BETWEEN c.operator_id + 1 AND c.last_id
                WHERE c.name = 'InMemoryTableScan' AND o.rows > 0 GROUP BY c.run, c.execution_id, c.operator_id
            )
            WINDOW same AS (PARTITION BY run, subtree)
            UNION ALL
            SELECT run, last_stage_id, min(1.0 * blocks_evicted / partitions, 1)
            FROM judged_run JOIN cache USING (run) WHERE NOT on_disk AND stages > 1 AND blocks_evicted > 0
        ) again JOIN timed_stage s USING (run, stage_id)
        WHERE again.share > 0 GROUP BY run, stage_id, stage_attempt
    )
    GROUP BY run
) worst
WHERE total_ms >= max(500, :note_share * active_ms)
