/*
summary: A join gave far more rows than either of its sides
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - run WHERE joins > 0
  - operator WHERE rows >= 100000 AND name GLOB '*Join*'
uses: [timed_stage, join_sides]
thresholds:
  growth: 10
  growth_if_dropped: 2
  min_rows: 1000000
  note_share: 10%
  warning_share: 30%
*/
SELECT run, execution_id, stage_id, operator_id, 'observed' AS basis,
    iif(total_ms >= :warning_share * active_ms, 'warning', 'note') AS severity,
    printf('%s made %s from %s and %s', operator, format_count(rows, 'row'), format_count(left_rows),
        format_count(right_rows)) AS message,
    'later joins and filters in the stage kept ' || format_count(kept) AS detail_then,
    printf('%s, %s of the run', format_duration(total_ms), format_percent(1.0 * total_ms / run_ms)) AS detail_takes,
    format_count(nullif(stages - 1, 0), 'more stage') AS detail_also,
    iif(kept IS NULL, 'the key repeats on both sides: add the missing key columns, or deduplicate one side',
        'make the selective join or filter first, or add its columns to this join''s key') AS fix,
    rows AS evidence_rows, left_rows AS evidence_left_rows, right_rows AS evidence_right_rows,
    total_ms AS evidence_at_stake_ms, stage_ids AS evidence_stages_json
FROM (
    SELECT *, max(ms), CAST(sum(ms) AS INTEGER) AS total_ms,
        count(DISTINCT stage_id) AS stages, json_group_array(DISTINCT stage_id) AS stage_ids
    FROM (
        SELECT s.*, s.wall_ms AS ms, j.operator_id, j.name AS operator, max(j.rows) AS rows, left_rows, right_rows, kept
        FROM (
            SELECT *, (
                SELECT min(rows) FROM operator above
                WHERE above.run = j.run AND above.execution_id = j.execution_id AND above.stage_id = j.stage_id
                    AND above.operator_id < j.operator_id AND above.last_id > j.operator_id
                    AND (above.name GLOB '*Join*' OR above.name = 'Filter') AND above.rows * 20 < j.rows) AS kept
            FROM join_sides j WHERE rows >= :min_rows AND name NOT IN ('CartesianProduct', 'BroadcastNestedLoopJoin')
        ) j JOIN timed_stage s USING (run, stage_id)
        WHERE j.rows >= iif(kept IS NULL, :growth, :growth_if_dropped) * max(left_rows, right_rows)
        GROUP BY run, stage_id, stage_attempt
    )
    GROUP BY run
) worst
WHERE total_ms >= max(500, :note_share * active_ms)
