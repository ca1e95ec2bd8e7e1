-- The views of runs that users query; docs/store.md describes them. `t.*` would show the private key `run`.

CREATE VIEW runs AS SELECT
    run_id, app_id, attempt, name, workload, user, queue, spark_version, vendor, master, deploy_mode, started_at,
    ended_at, outcome, exit_code, log_state, compacted, log, events, log_bytes, skipped_lines, dropped_events, jobs,
    jobs_failed, stages, stages_failed, executions, executions_failed, tasks, tasks_failed, tasks_killed, executors,
    peak_cores, core_ms, task_ms, busy_ms, run_time_ms, cpu_ms, gc_ms, input_bytes, output_bytes, shuffle_read_bytes,
    shuffle_write_bytes, memory_spill_bytes, disk_spill_bytes, tasks_pruned, ended_at - started_at AS duration_ms
FROM run;

CREATE VIEW jobs AS SELECT
    run_id, app_id, job_id, execution_id, t.name, description, job_group, call_site, t.workload, t.user, stream_id,
    batch_id, t.started_at, t.ended_at, t.outcome, error, stage_ids, result_stage_id, t.tasks, t.task_ms,
    t.ended_at - t.started_at AS duration_ms
FROM run JOIN job AS t ON t.run = run.id;

CREATE VIEW stages AS SELECT
    run_id, app_id, stage_id, stage_attempt, job_id, execution_id, t.name, call_site, parent_ids, scopes, rdds,
    is_result, submitted_at, first_task_at, last_task_at, completed_at, t.outcome, error, tasks_planned,
    tasks_succeeded, t.tasks_failed, t.tasks_killed, tasks_speculative, tasks_retried, tasks_with_output, t.task_ms,
    failed_task_ms, killed_task_ms, speculation_waste_ms, t.busy_ms, peak_running, t.run_time_ms, t.cpu_ms, t.gc_ms,
    deserialize_ms, serialize_ms, fetch_wait_ms, shuffle_write_ms, result_bytes, t.input_bytes, input_records,
    t.output_bytes, output_records, succeeded_output_bytes, succeeded_output_records, succeeded_input_bytes,
    succeeded_input_records, t.shuffle_read_bytes, shuffle_read_records, shuffle_remote_bytes, t.shuffle_write_bytes,
    shuffle_write_records, t.memory_spill_bytes, t.disk_spill_bytes, tasks_spilled, spilled_task_ms,
    peak_memory_bytes, duration_min_ms, duration_p25_ms, duration_p50_ms, duration_p75_ms, duration_p95_ms,
    duration_max_ms, read_bytes_p50, read_bytes_max, read_records_p50, read_records_max, output_bytes_max,
    output_records_max, slowest_task_id, slowest_executor_id, slowest_read_bytes, slowest_read_records, slowest_gc_ms,
    slowest_started_at, completed_at - submitted_at AS duration_ms
FROM run JOIN stage AS t ON t.run = run.id;

CREATE VIEW executors AS SELECT
    run_id, app_id, executor_id, host, cores, added_at, removed_at, removed_reason, t.tasks, t.tasks_failed,
    t.task_ms, t.run_time_ms, t.cpu_ms, t.gc_ms, first_task_at, last_task_at, storage_memory_bytes, peak_heap_bytes,
    peak_off_heap_bytes, peak_execution_bytes, peak_storage_bytes, peak_rss_bytes
FROM run JOIN executor AS t ON t.run = run.id;

CREATE VIEW executions AS SELECT
    run_id, app_id, execution_id, root_id, description, call_site, t.started_at, t.ended_at, t.outcome, error,
    plan_updates, t.jobs, t.tasks, t.task_ms, first_job_at, last_job_at, t.ended_at - t.started_at AS duration_ms
FROM run JOIN execution AS t ON t.run = run.id;

CREATE VIEW operators AS SELECT
    run_id, app_id, execution_id, operator_id, parent_id, depth, last_id, t.name, detail, stage_id, rows, bytes,
    time_ms, metrics
FROM run JOIN operator AS t ON t.run = run.id;

CREATE VIEW task_errors AS SELECT
    run_id, app_id, stage_id, stage_attempt, reason, class, message, stack_trace, executor_id, first_at, t.tasks,
    t.task_ms
FROM run JOIN task_error AS t ON t.run = run.id;

CREATE VIEW tasks AS SELECT
    run_id, app_id, task_id, stage_id, stage_attempt, task_index, t.attempt, executor_id, t.started_at, duration_ms,
    failure, speculative, t.run_time_ms, t.cpu_ms, t.gc_ms, deserialize_ms, fetch_wait_ms, shuffle_write_ms,
    result_bytes, peak_memory_bytes, t.input_bytes, input_records, t.output_bytes, output_records,
    t.shuffle_read_bytes, shuffle_read_records, t.shuffle_write_bytes, shuffle_write_records, t.memory_spill_bytes,
    t.disk_spill_bytes,
    CASE locality WHEN 0 THEN 'PROCESS_LOCAL' WHEN 1 THEN 'NODE_LOCAL' WHEN 2 THEN 'NO_PREF' WHEN 3 THEN 'RACK_LOCAL'
        WHEN 4 THEN 'ANY' END AS locality
FROM run CROSS JOIN task AS t ON t.id BETWEEN run.id << 32 AND (run.id << 32) + 0xffffffff;

CREATE VIEW settings AS
SELECT run_id, app_id, NULL AS execution_id, key, value
FROM run JOIN setting_set AS s ON s.id = run.settings, json_each(s.settings)
UNION ALL
SELECT run_id, app_id, execution_id, key, value
FROM run JOIN execution AS e ON e.run = run.id JOIN setting_set AS s ON s.id = e.settings, json_each(s.settings);

CREATE VIEW problems AS SELECT run_id, app_id, file, line, message FROM run JOIN problem ON problem.run = run.id;

CREATE VIEW skipped_logs AS SELECT message, tried_at FROM skipped_log;
