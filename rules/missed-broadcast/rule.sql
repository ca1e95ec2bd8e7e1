/*
summary: A large table was shuffled to join a small one
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - run WHERE joins > 0
  - operator WHERE name GLOB 'SortMergeJoin*' OR name GLOB 'ShuffledHashJoin*'
uses: [timed_stage, join_sides]
thresholds:
  max_small: 32 MiB
  min_large: 256 MiB
  note_share: 10%
  warning_share: 30%
*/
SELECT run, execution_id, stage_id, operator_id, 'observed' AS basis,
    iif(total_ms >= :warning_share * active_ms, 'warning', 'note') AS severity,
    printf('%s was shuffled to join %s', format_bytes(large_bytes), format_bytes(small_bytes)) AS message,
    printf('%s, %s of the run', format_duration(total_ms), format_percent(1.0 * total_ms / run_ms)) AS detail_takes,
    format_count(nullif(stages - 1, 0), 'more stage') AS detail_also,
    printf('wrap the %s side in broadcast()', side)
        || iif(setting(run, execution_id, 'spark.sql.autoBroadcastJoinThreshold') GLOB '-*',
               ', or stop setting spark.sql.autoBroadcastJoinThreshold to -1', '') AS fix,
    small_bytes AS evidence_small_bytes, large_bytes AS evidence_large_bytes,
    total_ms AS evidence_at_stake_ms, stage_ids AS evidence_stages_json
FROM (
    SELECT *, max(ms), CAST(sum(ms) AS INTEGER) AS total_ms,
        count(DISTINCT stage_id) AS stages, json_group_array(DISTINCT stage_id) AS stage_ids
    FROM (
        SELECT s.*, s.wall_ms AS ms, j.operator_id, small_bytes, max(large_bytes) AS large_bytes, side
        FROM (
            SELECT *, min(left_shuffled_bytes, right_shuffled_bytes) AS small_bytes,
                max(left_shuffled_bytes, right_shuffled_bytes) AS large_bytes,
                iif(left_shuffled_bytes < right_shuffled_bytes, 'left', 'right') AS side
            FROM join_sides WHERE name GLOB 'SortMergeJoin*' OR name GLOB 'ShuffledHashJoin*'
        ) j JOIN timed_stage s USING (run, stage_id)
        WHERE small_bytes <= :max_small AND large_bytes >= :min_large
            -- The side whose unmatched rows are kept cannot be broadcast.
            AND j.detail REGEXP iif(side = 'left', '\], (Inner|Cross|RightOuter)', '\], (Inner|Cross|Left|Existence)')
        GROUP BY run, stage_id, stage_attempt
    )
    GROUP BY run
) worst
WHERE total_ms >= max(500, :note_share * active_ms)
