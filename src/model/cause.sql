-- name: causes
SELECT rule, rowid, CAST(harm AS INTEGER), json_extract(evidence, '$.wasted_task_ms'),
    json_extract(evidence, '$.idle_slot_ms') IS NOT NULL, coalesce(json_extract(evidence, '$.stages'), '[' || stage_id || ']')
FROM finding
WHERE run = :run AND NOT superseded AND target_key IS NULL AND harm > 0
    AND json_extract(evidence, '$.recoverable_ms') IS NOT NULL AND (:waived OR waiver(rule, workload, target) IS NULL)
ORDER BY harm DESC, rule, stage_id, message;

-- name: runs
SELECT DISTINCT run FROM affected_run CROSS JOIN finding USING (run) WHERE instr(evidence, '"recoverable_ms"');

-- The time that can be won in each stage, and under the id -1, outside them all.
-- name: budgets
SELECT stage_id, sum(wall_ms) FROM stage_time WHERE run = :run GROUP BY stage_id
UNION ALL SELECT -1, duration_ms - stages_ms FROM timeline WHERE run = :run;

-- name: settle
UPDATE finding SET evidence = json_set(evidence, '$.recoverable_ms', :wins) WHERE rowid = :finding;
