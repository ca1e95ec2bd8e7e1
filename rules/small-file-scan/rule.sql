/*
summary: A scan opened very many small files
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - scan WHERE files >= 100
uses: [timed_stage]
supersedes: [tiny-tasks]
thresholds:
  min_files: 500
  small_file: 1 MiB
  note_share: 5%
  warning_share: 15%
*/
SELECT run, execution_id, stage_id, operator_id, 'estimated' AS basis,
    iif(total_ms >= :warning_share * active_ms, 'warning', 'note') AS severity,
    printf('a scan opened %s of about %s each', format_count(files, 'file'), format_bytes(bytes / files)) AS message,
    format_target(target) AS detail_source,
    format_count(nullif(stages - 1, 0), 'more stage') AS detail_also,
    printf('compact the source, whose %s would fit in %s, and make its writer write fewer', format_bytes(bytes),
        format_count((bytes >> 27) + 1, 'file')) AS fix,
    files AS evidence_files, bytes AS evidence_bytes,
    total_ms AS evidence_recoverable_ms, stage_ids AS evidence_stages_json, total_waste_ms AS evidence_wasted_task_ms
FROM (
    SELECT *, max(ms), CAST(sum(ms) AS INTEGER) AS total_ms, CAST(sum(waste_ms) AS INTEGER) AS total_waste_ms,
        count(DISTINCT stage_id) AS stages, json_group_array(DISTINCT stage_id) AS stage_ids
    FROM (
        SELECT *, wall_ms * 1.0 * waste_ms / task_ms AS ms
        FROM (
            -- Opening a file costs about a millisecond on a local disk, and thirty over a network.
            SELECT s.*, c.operator_id, c.target, max(c.files) AS files, coalesce(c.bytes, s.input_bytes) AS bytes,
                min(c.files * iif(c.path GLOB 'file:*', 1, 30), s.task_ms - s.input_bytes / 20000) AS waste_ms
            FROM timed_stage s JOIN scan c ON c.run = s.run AND c.execution_id = s.execution_id AND c.stage_id = s.stage_id
            WHERE c.files >= :min_files AND coalesce(c.bytes, s.input_bytes) < c.files * :small_file
            GROUP BY s.run, s.stage_id, s.stage_attempt
        )
        WHERE waste_ms > 0
    )
    GROUP BY run
) worst
WHERE total_ms >= max(500, :note_share * active_ms)
