-- A host whose tasks in a stage took far longer than those elsewhere without reading more, even leaving out its slowest.
SELECT * FROM (
    SELECT j.run, x.stage_id, x.stage_attempt, e.host, sum(x.tasks) AS host_tasks,
        sum(x.task_ms) / sum(x.tasks) AS host_ms,
        (sum(x.task_ms) - max(x.duration_max_ms)) / nullif(sum(x.tasks) - 1, 0) AS host_rest_ms,
        (s.task_ms - s.failed_task_ms - s.killed_task_ms - sum(x.task_ms))
            / nullif(s.tasks_succeeded - sum(x.tasks), 0) AS elsewhere_ms,
        sum(x.read_records) / sum(x.tasks) <= 1.5 * s.read_records_p50
            AND sum(x.read_bytes) / sum(x.tasks) <= 1.5 * s.read_bytes_p50 AS same_data
    FROM judged_run j CROSS JOIN stage s ON s.run = j.run AND s.duration_max_ms >= 5000
        CROSS JOIN stage_executor x ON x.run = s.run AND x.stage_id = s.stage_id AND x.stage_attempt = s.stage_attempt
        CROSS JOIN executor e ON e.run = x.run AND e.executor_id = x.executor_id
    GROUP BY j.run, x.stage_id, x.stage_attempt, e.host
)
WHERE same_data AND host_rest_ms >= max(3 * elsewhere_ms, elsewhere_ms + 5000)
