/*
summary: A write had far fewer or far more rows than its target usually gets
scope: target
needs: [step WHERE usual_rows > 0]
thresholds:
  factor: 10
  min_rows: 500
*/
SELECT step.run, step.target_key, write.execution_id, step.write_id, target.name AS target,
    'warning' AS severity, 'observed' AS basis,
    printf('%s went to %s, where about %s are usual', format_count(write.rows, 'row'), format_target(target.name),
        format_count(usual_rows)) AS message,
    format_bytes(write.input_bytes) || coalesce(' in ' || format_count(write.input_files, 'file'), '') AS detail_read,
    iif(write.rows < usual_rows, 'check that the source was complete when the job ran, and its filters and inner joins',
        'check for a source that was delivered twice, a lost filter, or a join on keys that are not unique') AS fix,
    write.rows AS evidence_rows, usual_rows AS evidence_usual_rows, abs(write.rows - usual_rows) AS harm
FROM judged_target JOIN step USING (target_key) JOIN target USING (target_key)
JOIN write ON write.run = step.run AND write.write_id = step.write_id
WHERE usual_rows > 0 AND write.committed = 'all' AND write.stream_id IS NULL
    AND max(write.rows, usual_rows) >= :min_rows
    AND (rows_written * :factor <= usual_rows OR rows_written >= usual_rows * :factor)
