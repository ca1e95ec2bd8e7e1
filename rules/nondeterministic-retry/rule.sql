/*
summary: A stage ran again below a shuffle that deals rows at random
scope: run
needs: [write WHERE reshuffled]
*/
SELECT run, execution_id, write_id, stage_id, target, 'warning' AS severity, 'inferred' AS basis,
    printf('%s may hold some rows twice and lack others: a stage ran again below a random shuffle',
        coalesce(format_target(target), 'the target')) AS message,
    'the second attempt can deal rows to other tasks than the first did, and the row count stays the same'
        AS detail_why,
    'shuffle on a hash of the row''s own columns, such as pmod(xxhash64(id), n), instead of rand(); then write again'
        AS fix,
    rows AS evidence_rows, rows AS harm
FROM judged_run JOIN write USING (run)
WHERE reshuffled AND committed = 'all'
