/*
summary: A selective query read every partition of a table
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - scan WHERE partitioned AND partition_filters IS NULL AND data_filters IS NOT NULL
uses: [timed_stage]
thresholds:
  min_partitions: 10
  max_kept: 10%
  warning_bytes: 1 GiB
  note_share: 10%
  warning_share: 30%
*/
SELECT run, execution_id, stage_id, operator_id, 'observed' AS basis,
    iif(total_ms >= :warning_share * active_ms AND input_bytes >= :warning_bytes, 'warning', 'note') AS severity,
    printf('a scan read all %s to keep %s of %s', format_count(partitions, 'partition'), format_count(kept),
        format_count(scanned, 'row')) AS message,
    format_target(target) AS detail_source,
    printf('%s, %s of the run', format_duration(total_ms), format_percent(1.0 * total_ms / run_ms)) AS detail_takes,
    format_count(nullif(stages - 1, 0), 'more stage') AS detail_also,
    'if the filter implies a range of the partition columns, filter on those too' AS fix,
    partitions AS evidence_partitions, scanned AS evidence_rows_read, kept AS evidence_rows_kept,
    total_ms AS evidence_at_stake_ms, stage_ids AS evidence_stages_json
FROM (
    SELECT *, max(ms), CAST(sum(ms) AS INTEGER) AS total_ms,
        count(DISTINCT stage_id) AS stages, json_group_array(DISTINCT stage_id) AS stage_ids
    FROM (
        SELECT s.*, s.wall_ms AS ms, c.operator_id, c.target, c.partitions, max(c.rows) AS scanned, f.rows AS kept
        FROM timed_stage s JOIN scan c ON c.run = s.run AND c.execution_id = s.execution_id AND c.stage_id = s.stage_id
            CROSS JOIN operator f ON f.run = c.run AND f.execution_id = c.execution_id
                AND f.operator_id BETWEEN c.operator_id - 3 AND c.operator_id - 1 AND f.last_id >= c.operator_id AND f.name = 'Filter'
        WHERE c.partitioned AND c.partition_filters IS NULL AND c.data_filters IS NOT NULL AND c.partitions >= :min_partitions
            AND f.rows < :max_kept * c.rows
        GROUP BY s.run, s.stage_id, s.stage_attempt
    )
    GROUP BY run
) worst
WHERE total_ms >= max(500, :note_share * active_ms)
