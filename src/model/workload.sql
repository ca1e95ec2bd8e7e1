-- name: run
SELECT started_at, ended_at FROM run WHERE id = :run AND NOT tasks_pruned;

-- name: stages
SELECT stage_id, stage_attempt, min(coalesce(submitted_at, first_task_at), first_task_at) AS submitted,
    min(coalesce(completed_at, last_task_at), last_task_at), peak_running, coalesce(tasks_retried + tasks_speculative, 1),
    first_task_at
FROM stage WHERE run = :run AND first_task_at IS NOT NULL ORDER BY submitted, stage_id, stage_attempt;

-- A speculative copy takes only a slot that is free, and the original runs until either ends.
-- name: tasks
SELECT stage_id, stage_attempt, started_at, duration_ms, task_index
FROM task WHERE id BETWEEN :run << 32 AND (:run << 32) + 0xffffffff AND NOT speculative;
