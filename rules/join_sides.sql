-- Each join that ran, with the nearest operator on either side that counted rows. A union counts none, and hides the side.
SELECT j.run, o.execution_id, o.operator_id, o.stage_id, o.name, o.detail, o.rows,
    l.rows AS left_rows, l.stage_id AS left_stage_id,
    iif(l.name = 'Exchange', json_extract(l.metrics, '$."data size".total'), NULL) AS left_shuffled_bytes,
    r.rows AS right_rows, r.stage_id AS right_stage_id,
    iif(r.name = 'Exchange', json_extract(r.metrics, '$."data size".total'), NULL) AS right_shuffled_bytes
FROM judged_run j CROSS JOIN operator o ON o.run = j.run
    CROSS JOIN operator first ON first.run = o.run AND first.execution_id = o.execution_id
        AND first.operator_id = o.operator_id + 1
    LEFT JOIN operator l ON l.run = o.run AND l.execution_id = o.execution_id AND l.operator_id = (
        SELECT min(operator_id) FROM operator WHERE run = o.run AND execution_id = o.execution_id
            AND operator_id BETWEEN first.operator_id AND first.last_id AND (rows IS NOT NULL OR name = 'Union'))
    LEFT JOIN operator r ON r.run = o.run AND r.execution_id = o.execution_id AND r.operator_id = (
        SELECT min(operator_id) FROM operator WHERE run = o.run AND execution_id = o.execution_id
            AND operator_id BETWEEN first.last_id + 1 AND o.last_id AND (rows IS NOT NULL OR name = 'Union'))
WHERE o.stage_id IS NOT NULL AND (o.name GLOB '*Join*' OR o.name = 'CartesianProduct')
