/*
summary: A query read a target that was only half written
scope: target
needs: [reading WHERE unfinished IS NOT NULL]
*/
SELECT seen.run, seen.target_key, seen.execution_id, seen.operator_id, t.name AS target, 'warning' AS severity,
    'observed' AS basis,
    printf('query read %s %s', format_target(t.name),
        iif(w.ended_at > c.started_at, 'while it was being written',
            'after a write to it had stopped halfway')) AS message,
    printf('%s, %s (%s)', coalesce(w.workload, r.workload),
        format_time(w.started_at), w.outcome) AS detail_writer,
    format_count(c.files, 'file') || coalesce(', ' || format_count(c.rows, 'row'), '') AS detail_read,
    'start readers only once the write has succeeded (an old _SUCCESS survives an append),' || char(10)
        || 'or use a table format such as Delta or Iceberg; then run this query again' AS fix,
    c.rows AS evidence_rows_read, c.files AS evidence_files_read, count(*) AS evidence_scans, c.rows AS harm
FROM judged_target CROSS JOIN reading AS seen USING (target_key) CROSS JOIN target AS t USING (target_key)
    CROSS JOIN scan AS c ON c.run = seen.run AND c.execution_id = seen.execution_id AND c.operator_id = seen.operator_id
    CROSS JOIN step AS s ON s.target_key = seen.target_key AND s.position = seen.unfinished
    CROSS JOIN write AS w ON w.run = s.run AND w.write_id = s.write_id CROSS JOIN run AS r ON r.id = s.run
WHERE seen.unfinished IS NOT NULL
GROUP BY seen.target_key, seen.run HAVING min(seen.execution_id * 1000000 + seen.operator_id) >= 0
