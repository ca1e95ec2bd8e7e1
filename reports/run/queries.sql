-- The parts of the report on :run. Each list has a limit, which bounds the page whatever the size of the run.

-- The report has its own list of findings.
-- name: post_mortem
SELECT json_remove(:explain, '$.causes', '$.write_findings') AS explain_json;

-- name: totals
SELECT user, queue, master, log_state, tasks_pruned, stages, executions, executors, tasks, tasks_failed, peak_cores, core_ms,
    task_ms * max(coalesce(CAST(setting(id, NULL, 'spark.task.cpus') AS INTEGER), 1), 1) AS used_core_ms,
    input_bytes, output_bytes, shuffle_write_bytes, disk_spill_bytes, (SELECT count(*) FROM write WHERE run = :run) AS writes
FROM run WHERE id = :run;

-- name: problems
SELECT substr(message, 1, 1000) AS message FROM problem WHERE run = :run ORDER BY number LIMIT 10;

-- name: pauses
SELECT part, started_at, duration_ms FROM pause WHERE run = :run ORDER BY duration_ms DESC, started_at LIMIT 200;

-- name: span
SELECT started_at, ended_at - started_at, CAST(setting(id, NULL, 'spark.task.cpus') AS INTEGER) FROM run WHERE id = :run;

-- name: executor_lives
SELECT coalesce(added_at, r.started_at), coalesce(removed_at, r.ended_at), cores
FROM executor JOIN run r ON r.id = run WHERE run = :run AND cores > 0;

-- name: chart_tasks
SELECT count(chart_task(stage_id, stage_attempt, executor_id, started_at, duration_ms, failure IS NULL))
FROM task WHERE id BETWEEN :run << 32 AND (:run << 32) + 0xffffffff;

-- name: choose_stages
CREATE TEMP TABLE shown_stage AS
WITH chosen AS (
    SELECT stage_id, stage_attempt, wall_ms, path_ms FROM stage s LEFT JOIN stage_time USING (run, stage_id, stage_attempt)
    WHERE run = :run
    ORDER BY outcome = 'failed' OR stage_id IN (SELECT stage_id FROM finding WHERE run = :run AND stage_id IS NOT NULL) DESC,
        wall_ms DESC, stage_id, stage_attempt
    LIMIT 1000
)
SELECT stage_id, stage_attempt, job_id, execution_id, substr(call_site, 1, 120) AS call_site, outcome, substr(error, 1, 300) AS error,
    substr(coalesce(work, name), 1, 140) AS work,
    coalesce(first_task_at, submitted_at) AS started_at,
    coalesce(completed_at, last_task_at, submitted_at) - coalesce(first_task_at, submitted_at) AS duration_ms, path_ms,
    tasks_succeeded + tasks_failed + tasks_killed AS tasks, tasks_succeeded, tasks_failed, tasks_killed, task_ms, cpu_ms, gc_ms, fetch_wait_ms,
    input_bytes, input_records, output_bytes, output_records, shuffle_read_bytes, shuffle_read_records, shuffle_write_bytes,
    disk_spill_bytes, duration_min_ms, duration_p25_ms, duration_p50_ms, duration_p75_ms, duration_max_ms,
    read_bytes_p50, read_bytes_max, slowest_executor_id
FROM chosen CROSS JOIN stage USING (stage_id, stage_attempt) CROSS JOIN stage_work USING (run, stage_id, stage_attempt)
WHERE run = :run ORDER BY wall_ms DESC, stage_id, stage_attempt;

-- name: stages
SELECT * FROM shown_stage ORDER BY rowid;

-- name: executors
SELECT * FROM (
    SELECT executor_id, cores, host, added_at, removed_at, substr(removed_reason, 1, 300) AS removed_reason, tasks, tasks_failed, task_ms
    FROM executor WHERE run = :run AND (cores > 0 OR tasks > 0)
    ORDER BY tasks_failed > 0 DESC, task_ms DESC, executor_id LIMIT 140
) ORDER BY CAST(executor_id AS INTEGER), executor_id;

-- name: planned_queries
SELECT execution_id FROM execution WHERE run = :run
ORDER BY execution_id IN (SELECT execution_id FROM finding WHERE run = :run AND execution_id IS NOT NULL) AND task_ms > 0 DESC,
    task_ms DESC, ended_at - started_at DESC, execution_id
LIMIT 100;

-- name: writes
SELECT * FROM (
    SELECT w.write_id, w.execution_id, format_target(coalesce(t.name, w.target)) AS target, w.scope, w.call_site, w.mode,
        w.overwrite_mode, coalesce(w.format, w.sink) AS format, w.outcome, w.rows, w.bytes, w.files, nullif(w.partitions, 0) AS partitions,
        nullif(s.partitions_before, 0) AS partitions_before, s.rows_before, s.files_before, s.complete_before,
        nullif(s.partitions_after, 0) AS partitions_after, s.rows_after, s.files_after, s.complete_after,
        s.partitions_lost, s.duplicate_rows
    FROM write w LEFT JOIN step s USING (run, write_id) LEFT JOIN target t ON t.target_key = s.target_key
    WHERE w.run = :run
    ORDER BY w.write_id IN (SELECT write_id FROM finding WHERE run = :run AND write_id IS NOT NULL) DESC, w.write_id LIMIT 500
) ORDER BY write_id;

-- name: settings
WITH session AS (
    SELECT settings, count(*) AS queries, min(execution_id) AS first_query FROM execution WHERE run = :run GROUP BY settings
), effective AS (
    SELECT key, value, NULL AS queries, NULL AS first_query
    FROM run JOIN setting_set s ON s.id = run.settings, json_each(s.settings) WHERE run.id = :run
    UNION ALL
    SELECT key, value, sum(queries), min(first_query) FROM session JOIN setting_set s ON s.id = session.settings, json_each(s.settings)
    WHERE value IS NOT setting(:run, NULL, key) GROUP BY key, value
)
SELECT substr(key, 1, 200) AS key, iif(length(value) > 300, substr(value, 1, 299) || '…', value) AS value, queries, first_query
FROM effective
ORDER BY queries IS NULL, NOT (key GLOB 'spark.sql.*' OR key GLOB 'spark.executor.[cim]*' OR key GLOB 'spark.dynamicAllocation.*'
                               OR key GLOB 'spark.driver.m*' OR key GLOB 'spark.memory.*'),
    key NOT GLOB 'spark.*', key, first_query
LIMIT 1500;
