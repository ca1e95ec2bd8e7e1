/*
summary: A window without partitionBy moved every row to one task
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - run WHERE longest_task_ms >= 3000
  - stage WHERE duration_max_ms >= 3000 AND tasks_planned = 1 AND instr(scopes, '"Window')
uses: [timed_stage, narrow_stage, worst_narrow_stage]
supersedes: [idle-executors]
thresholds:
  note_share: 5%
  warning_share: 15%
*/
SELECT run, execution_id, stage_id, 'estimated' AS basis,
    iif(total_ms >= :warning_share * active_ms, 'warning', 'note') AS severity,
    printf('a window with no partitionBy put %s through one task for %s', format_count(shuffle_read_records, 'row'),
        format_duration(duration_max_ms)) AS message,
    format_count(nullif(stages - 1, 0), 'more stage') AS detail_also,
    'give the window a partitionBy; for row ids use monotonically_increasing_id(), and for a total, join an aggregate' AS fix,
    shuffle_read_records AS evidence_rows,
    total_ms AS evidence_recoverable_ms, stage_ids AS evidence_stages_json,
    CAST(total_ms * slots AS INTEGER) AS evidence_idle_slot_ms
FROM worst_narrow_stage
WHERE narrowed_by = 'window' AND total_ms >= max(500, :note_share * active_ms)
