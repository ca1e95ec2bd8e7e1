-- name: query
SELECT e.execution_id, e.description, r.name AS run_name, e.outcome, coalesce(e.ended_at, r.ended_at) - e.started_at AS duration_ms,
    coalesce(e.tasks, 0) AS tasks, coalesce(e.task_ms, 0) AS task_ms, e.call_site, r.run_id, r.app_id
FROM run r JOIN execution e ON e.run = r.id
WHERE r.run_id = :run_id AND e.execution_id BETWEEN coalesce(:execution, 0) AND coalesce(:execution, 1 << 62)
ORDER BY task_ms DESC, duration_ms DESC, e.execution_id LIMIT 1;

-- A stage's task time stands on its highest operator. A reused exchange shares the original's metrics, but did no work.
-- name: operators
WITH node AS (
    SELECT *, name <> 'ReusedExchange'
        AND row_number() OVER (PARTITION BY stage_id ORDER BY name = 'ReusedExchange', operator_id) = 1 AS is_head
    FROM operator WHERE run = (SELECT id FROM run WHERE run_id = :run_id) AND execution_id = :execution
)
SELECT operator_id, depth, name, detail, metrics, stage_id, rows, bytes, time_ms,
    iif(is_head, (SELECT sum(task_ms) FROM stage s WHERE s.run = node.run AND s.stage_id = node.stage_id), NULL),
    (name = 'InputAdapter' OR name GLOB '*QueryStage') AND last_id > operator_id AND stage_id IS NULL
FROM node ORDER BY operator_id;

-- name: queries
SELECT e.execution_id, e.description, e.outcome, coalesce(e.ended_at, r.ended_at) - e.started_at AS duration_ms,
    coalesce(e.tasks, 0) AS tasks, coalesce(e.task_ms, 0) AS task_ms,
    (SELECT count(*) FROM operator o WHERE o.run = e.run AND o.execution_id = e.execution_id) AS operator_count
FROM run r JOIN execution e ON e.run = r.id WHERE r.id = :run ORDER BY e.execution_id;
