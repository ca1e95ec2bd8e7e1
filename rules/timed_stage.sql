-- Each stage attempt with its share of the wall clock. `adaptive` is NULL where adaptive execution cannot be had.
-- `run` comes from judged_run, so that a join on it looks one run up instead of going through all.
SELECT j.run, s.*, t.wall_ms, t.even_ms, t.slots, l.active_ms, l.duration_ms AS run_ms, l.session, r.spark_version,
    s.input_records + s.shuffle_read_records AS read_records,
    min(s.duration_p50_ms, coalesce((s.task_ms - s.failed_task_ms - s.killed_task_ms - s.duration_max_ms)
                                    / nullif(s.tasks_succeeded - 1, 0), s.duration_p50_ms)) AS typical_ms,
    CASE WHEN s.execution_id IS NOT NULL AND l.session <> 'streaming' AND version_at_least(r.spark_version, '3.0') THEN
        coalesce(lower(setting(s.run, s.execution_id, 'spark.sql.adaptive.enabled')) = 'true',
                 version_at_least(r.spark_version, '3.2') OR r.vendor IS 'databricks' OR r.vendor IS 'emr')
    END AS adaptive
FROM judged_run j CROSS JOIN run r ON r.id = j.run CROSS JOIN timeline l ON l.run = j.run
    CROSS JOIN stage s ON s.run = j.run
    CROSS JOIN stage_time t ON t.run = s.run AND t.stage_id = s.stage_id AND t.stage_attempt = s.stage_attempt
