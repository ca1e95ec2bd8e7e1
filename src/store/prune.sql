-- name: next run
SELECT id FROM run WHERE id > :after AND ended_at < :before AND NOT tasks_pruned ORDER BY id LIMIT 1;

-- name: drop tasks
DELETE FROM task WHERE id BETWEEN :run << 32 AND (:run << 32) + 0xffffffff;

-- name: mark
UPDATE run SET tasks_pruned = 1 WHERE id = :run;
