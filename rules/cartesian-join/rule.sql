/*
summary: A join compared every row of one side with every row of the other
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - run WHERE joins > 0
  - operator WHERE name IN ('CartesianProduct', 'BroadcastNestedLoopJoin')
uses: [timed_stage, join_sides]
thresholds:
  min_pairs: 1000000
  note_share: 10%
  warning_share: 30%
*/
SELECT run, execution_id, stage_id, operator_id, 'observed' AS basis,
    iif(total_ms >= :warning_share * active_ms, 'warning', 'note') AS severity,
    printf('%s paired up to %s rows and kept %s', operator, format_count(CAST(pairs AS INTEGER)), format_count(rows)) AS message,
    printf('%s, %s of the run', format_duration(total_ms), format_percent(1.0 * total_ms / run_ms)) AS detail_takes,
    format_count(nullif(stages - 1, 0), 'more stage') AS detail_also,
    iif(rows >= 0.99 * pairs, 'every pair was kept: check that the join has its condition',
        'add an equality to the condition: for a range, join on a bucket of it first; for an OR, union two joins') AS fix,
    CAST(pairs AS INTEGER) AS evidence_pairs, rows AS evidence_rows,
    total_ms AS evidence_at_stake_ms, stage_ids AS evidence_stages_json
FROM (
    SELECT *, max(ms), CAST(sum(ms) AS INTEGER) AS total_ms,
        count(DISTINCT stage_id) AS stages, json_group_array(DISTINCT stage_id) AS stage_ids
    FROM (
        SELECT s.*, s.wall_ms AS ms, j.operator_id, j.name AS operator, j.rows,
            -- A cartesian product reads each side once for every partition of the other.
            max(1.0 * left_rows * right_rows / iif(j.name = 'CartesianProduct', tasks_planned, 1)) AS pairs
        FROM join_sides j JOIN timed_stage s USING (run, stage_id)
        WHERE (j.name = 'CartesianProduct' AND min(left_rows, right_rows) > tasks_planned)
            OR (j.name = 'BroadcastNestedLoopJoin' AND min(left_rows, right_rows) >= 100)
        GROUP BY run, stage_id, stage_attempt HAVING pairs >= :min_pairs
    )
    GROUP BY run
) worst
WHERE total_ms >= max(500, :note_share * active_ms)
