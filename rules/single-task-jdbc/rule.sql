/*
summary: A database table was read through one connection
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - run WHERE longest_task_ms >= 3000
  - stage WHERE duration_max_ms >= 3000 AND instr(rdds, '"JDBCRDD"')
uses: [timed_stage, narrow_stage, worst_narrow_stage]
supersedes: [idle-executors]
thresholds:
  note_share: 5%
  warning_share: 15%
*/
SELECT run, execution_id, stage_id, 'estimated' AS basis,
    iif(total_ms >= :warning_share * active_ms, 'warning', 'note') AS severity,
    printf('one task read %s over JDBC for %s, with room for %d', format_count(input_records, 'row'),
        format_duration(duration_max_ms), round(slots)) AS message,
    format_count(nullif(stages - 1, 0), 'more stage') AS detail_also,
    printf('set the options partitionColumn (an indexed number or date), lowerBound, upperBound and numPartitions=%d',
        min(round(slots), 16)) AS fix,
    input_records AS evidence_rows,
    total_ms AS evidence_recoverable_ms, stage_ids AS evidence_stages_json,
    CAST(total_ms * slots AS INTEGER) AS evidence_idle_slot_ms
FROM worst_narrow_stage
WHERE narrowed_by = 'jdbc' AND total_ms >= max(500, :note_share * active_ms)
