/*
summary: Rows went through a Python function one at a time
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - stage WHERE instr(scopes, '"BatchEvalPython"')
uses: [timed_stage]
thresholds:
  min_rows: 1000
  note_share: 10%
  warning_share: 30%
*/
SELECT run, execution_id, stage_id, 'estimated' AS basis,
    iif(total_ms >= :warning_share * active_ms, 'warning', 'note') AS severity,
    printf('stage %d read %s and waited on a row-at-a-time Python UDF', stage_id, format_count(read_records, 'row')) AS message,
    printf('%s, %s of the run', format_duration(total_ms), format_percent(1.0 * total_ms / run_ms)) AS detail_takes,
    format_count(nullif(stages - 1, 0), 'more stage') AS detail_also,
    'use built-in functions'
        || iif(version_at_least(spark_version, '2.3'), ', or a pandas_udf, which takes whole batches', '')
        || iif(version_at_least(spark_version, '3.5')
               AND coalesce(setting(run, execution_id, 'spark.sql.execution.pythonUDF.arrow.enabled'), '') NOT LIKE 'true',
               char(10) || 'udf(..., useArrow=True) at least makes the transfer cheaper', '') AS fix,
    total_ms AS evidence_at_stake_ms, stage_ids AS evidence_stages_json
FROM (
    SELECT *, max(ms), CAST(sum(ms) AS INTEGER) AS total_ms,
        count(DISTINCT stage_id) AS stages, json_group_array(DISTINCT stage_id) AS stage_ids
    FROM (
        SELECT *, wall_ms * 1.0 * max(run_time_ms - coalesce(cpu_ms, 0) - fetch_wait_ms, 0) / task_ms AS ms
        FROM timed_stage WHERE instr(scopes, '"BatchEvalPython"') AND read_records >= :min_rows
    )
    GROUP BY run
) worst
WHERE total_ms >= max(500, :note_share * active_ms)
