-- The parts of the post-mortem of :run. docs/post-mortems.md describes the document.

-- name: tables
-- Failed jobs are left to `errors`.
CREATE TEMP TABLE run_cause AS
SELECT *, row_number() OVER (
    ORDER BY instr('error warning note', severity), recoverable_ms DESC, at_stake_ms DESC, rule, message) AS place
FROM (
    SELECT *, json_extract(evidence, '$.recoverable_ms') AS recoverable_ms, json_extract(evidence, '$.at_stake_ms') AS at_stake_ms
    FROM finding
    WHERE run = :run AND NOT superseded AND coalesce(target_key, target) IS NULL AND rule <> 'job-failed'
        AND (write_id IS NULL OR recoverable_ms IS NOT NULL) AND waiver(rule, workload, target) IS NULL);

-- The latest earlier runs of the same workload that went well. An attempt that was followed by another did not.
CREATE TEMP TABLE usual_run AS
SELECT earlier.id AS run
FROM run this JOIN run earlier ON earlier.workload = this.workload AND earlier.started_at < this.started_at
WHERE this.id = :run AND earlier.outcome = 'succeeded' AND earlier.log_state = 'complete'
    AND NOT (earlier.attempt IS NOT NULL AND EXISTS (
        SELECT 1 FROM run later
        WHERE later.workload = earlier.workload AND later.started_at > earlier.started_at AND later.app_id = earlier.app_id))
ORDER BY earlier.started_at DESC, earlier.run_id LIMIT 20;

-- name: subject
SELECT id, NOT EXISTS (SELECT 1 FROM executor WHERE run = :run AND executor_id <> 'driver') AS is_local,
    (SELECT count(*) FROM usual_run)
FROM run WHERE id = :run;

-- name: run
SELECT run_id, app_id, name, workload, spark_version, started_at, duration_ms, outcome, exit_code, log_state, session,
    executors, peak_cores, jobs, stages, tasks
FROM run JOIN timeline ON run = id WHERE id = :run;

-- name: verdict
SELECT
    CASE WHEN outcome = 'failed' THEN 'Failed after ' WHEN log_state = 'cut_off' THEN 'The log ends after ' ELSE 'Took ' END
    || format_duration(duration_ms)
    || iif(outcome = 'succeeded' AND duration_ms NOT BETWEEN 0.75 * usual_ms AND 1.33 * usual_ms AND abs(duration_ms - usual_ms) >= 1000,
        printf(' against a usual %s', format_duration(usual_ms)), '')
    || CASE WHEN tasks = 0 THEN ', and no task ran.' WHEN duration_ms = 0 THEN '.' ELSE printf(', %s of it %s.',
        format_percent(1.0 * most_ms / duration_ms), CASE most_ms
            WHEN stages_ms THEN 'in stages' WHEN driver_ms THEN 'on the driver alone' WHEN idle_ms THEN 'idle'
            WHEN waiting_ms THEN 'waiting for executors' WHEN commit_ms THEN 'committing output' ELSE 'starting up' END) END
    || iif(outcome = 'succeeded' AND jobs_failed > 0,
        printf(' %s did not finish, and the run went on.', format_count(jobs_failed, 'job')), '')
    || CASE
    WHEN outcome = 'failed' AND jobs_failed + executions_failed = 0
        THEN printf(' It exited with code %d, and no job or query failed: the error is in the driver''s own log.', exit_code)
    WHEN outcome = 'failed' AND (SELECT min(instr(error, 'SparkContext was shut down')) FROM job WHERE job.run = :run)
        THEN ' Spark was stopped under a running job: the driver''s own log says by what.'
    WHEN outcome = 'failed' OR tasks = 0 THEN ''
    WHEN first_ms IS NULL AND rule IS NOT NULL THEN printf(' Look at %s first.', rule)
    WHEN fixes = 1 THEN printf(' Fixing %s would win %s.', rule, wins)
    WHEN fixes > 1 THEN printf(' %d fixes would win %s; start with %s.', fixes, wins, rule)
    WHEN duration_ms < 5000 THEN ' That is too short to be worth tuning.'
    ELSE ' No rule found time to win.' END AS verdict
FROM (
    SELECT *, max(startup_ms, waiting_ms, driver_ms, stages_ms, commit_ms, idle_ms) AS most_ms, (
        SELECT avg(duration_ms) FROM (
            SELECT duration_ms, 2 * row_number() OVER (ORDER BY duration_ms) - 1 - count(*) OVER () AS off_middle
            FROM usual_run CROSS JOIN timeline USING (run)
        ) WHERE abs(off_middle) <= 1) AS usual_ms
    FROM timeline WHERE run = :run
) JOIN run ON run = id, (
    SELECT min(place), rule, recoverable_ms AS first_ms, count(recoverable_ms) AS fixes,
        iif(sum(json_extract(evidence, '$.at_most')), 'at most ', 'about ') || format_duration(sum(recoverable_ms)) AS wins
    FROM run_cause);

-- name: caveats
SELECT json_group_array(caveat) AS caveats_json FROM (
    SELECT CASE value
        WHEN 1 THEN iif(log_state = 'cut_off', 'It is cut off, the driver died, or the run is still going.' || coalesce((
            SELECT printf(' Stage %d had done %s of its %s.', stage_id, format_count(tasks_succeeded), format_count(tasks_planned, 'task'))
            FROM stage WHERE run = :run AND outcome = 'unknown' ORDER BY stage_id DESC LIMIT 1), ''), NULL)
        WHEN 2 THEN iif(log_state = 'damaged', 'The log is damaged, so the figures cover only what could be read.', NULL)
        WHEN 3 THEN iif(compacted, 'The log was compacted: the time of the jobs that it lost counts as the driver''s.', NULL)
        WHEN 4 THEN iif(dropped_events > 0,
            printf('At least %s missing from the log, so the figures may be low.', format_count(dropped_events, 'event is', 'events are')), NULL)
        WHEN 5 THEN iif(tasks_pruned, 'Its tasks were pruned from the store, so there is no what-if.', NULL)
        WHEN 6 THEN iif(CAST(attempt AS INTEGER) > 1, printf('This is attempt %s: the cluster started the application again after a failure.', attempt), NULL)
        END AS caveat
    FROM run, json_each('[1, 2, 3, 4, 5, 6]') WHERE run.id = :run
) WHERE caveat IS NOT NULL;

-- A job's error repeats that of its last task, often without the causes, and a query's repeats its job's.
-- name: errors
WITH task_failure AS MATERIALIZED (
    SELECT e.*, s.job_id, s.execution_id, s.call_site, s.outcome AS stage_outcome,
        coalesce(e.stack_trace, e.class || ': ' || e.message, e.message, e.class, e.reason) AS text
    FROM task_error e JOIN stage s USING (run, stage_id, stage_attempt)
    WHERE run = :run AND reason NOT IN ('TaskKilled', 'TaskCommitDenied', 'Resubmitted')
), fatal_task AS (
    SELECT job_id, text, max(instr(job.error, substr(t.message, 1, 200)) > 0)
    FROM task_failure t CROSS JOIN job USING (run, job_id)
    WHERE stage_outcome = 'failed' AND job.error NOT REGEXP '^.{0,80}Job \d+ cancelled' GROUP BY job_id
), failure (text, at, tasks, job_id, execution_id, query_id, stage_id, call_site) AS (
    SELECT text, NULL, tasks, NULL, execution_id, NULL, stage_id, call_site FROM task_failure
    UNION ALL
    SELECT coalesce(t.text, error), ended_at, 0, job_id, execution_id, execution_id, NULL, call_site
    FROM job LEFT JOIN fatal_task t USING (job_id) WHERE run = :run AND outcome = 'failed' AND error IS NOT NULL
    UNION ALL
    SELECT error, ended_at, 0, NULL, execution_id, root_id, NULL, call_site FROM execution
    WHERE run = :run AND error IS NOT NULL AND root_id NOT IN (
        SELECT root_id FROM job JOIN execution USING (run, execution_id) WHERE run = :run AND job.outcome = 'failed')
), kind AS (
    SELECT text, execution_id, call_site, max(coalesce(at, 0)) AS last_at, sum(tasks) AS tasks,
        count(job_id) AS jobs, count(DISTINCT query_id) AS queries,
        json_group_array(DISTINCT stage_id) FILTER (WHERE stage_id IS NOT NULL) AS stages_json,
        -- Jobs are cancelled because of another's failure, so they are the root only if nothing else failed.
        row_number() OVER (ORDER BY count(at) = 0, instr(error_headline(text), 'cancelled') > 0,
            max(coalesce(at, 0)) DESC, sum(tasks) DESC, text) AS place
    FROM failure GROUP BY error_kind(text)
)
SELECT error_headline(text) AS headline, text,
    place = 1 AND jobs + queries > 0 AND (SELECT outcome = 'failed' FROM run WHERE id = :run) AS fatal,
    tasks, jobs, queries, stages_json, execution_id, call_site
FROM kind ORDER BY place LIMIT 20;

-- name: parts
SELECT part, label, ms AS duration_ms, 1.0 * ms / max(duration_ms, 1) AS share FROM (
    SELECT key AS part, value AS label, duration_ms, CASE key
        WHEN 'startup' THEN startup_ms WHEN 'waiting' THEN waiting_ms WHEN 'driver' THEN driver_ms
        WHEN 'stages' THEN stages_ms WHEN 'commit' THEN commit_ms ELSE idle_ms END AS ms
    FROM timeline, json_each(json_object('startup', 'start-up', 'waiting', 'waiting for executors', 'driver', 'driver alone',
        'stages', 'stages', 'commit', 'commit', 'idle', iif(session = 'streaming', 'idle between batches', 'idle between commands')))
    WHERE run = :run
);

-- `other` is mostly waiting: for disks, object stores and Python. Spark counts processor time only from 2.1.
-- name: work
SELECT task_ms, iif(cpu_ms > 0, cpu_ms, NULL) AS cpu_ms, min(gc_ms, run_time_ms) AS gc_ms, fetch_wait_ms,
    max(task_ms - max(run_time_ms, coalesce(cpu_ms, 0)) - lost_ms, 0) AS overhead_ms,
    iif(cpu_ms > 0, max(run_time_ms - cpu_ms - gc_ms - fetch_wait_ms, 0), NULL) AS other_ms,
    min(1.0 * task_ms / slot_ms, 1) AS slots_used, input_bytes, shuffle_write_bytes, disk_spill_bytes, output_bytes
FROM run, (
    SELECT sum(fetch_wait_ms) AS fetch_wait_ms, total(wall_ms * slots) AS slot_ms, coalesce(sum(failed_task_ms + killed_task_ms), 0) AS lost_ms
    FROM stage LEFT JOIN stage_time USING (run, stage_id, stage_attempt) WHERE run = :run)
WHERE id = :run;

-- name: critical_path
SELECT stage_id, stage_attempt, path_ms, tasks_succeeded + tasks_failed + tasks_killed AS tasks, work,
    execution_id, call_site
FROM (SELECT * FROM stage_time WHERE run = :run AND path_ms > 0 ORDER BY path_ms DESC, stage_id, stage_attempt LIMIT 5)
    CROSS JOIN stage USING (run, stage_id, stage_attempt) CROSS JOIN stage_work USING (run, stage_id, stage_attempt)
ORDER BY path_ms DESC, stage_id, stage_attempt;

-- Where a rule names no operator, it is the stage's costliest, or else the one nearest to its output.
-- name: causes
SELECT rule, severity, basis, message, fix, recoverable_ms, iif(recoverable_ms IS NULL, NULL, CAST(harm AS INTEGER)) AS alone_ms,
    at_stake_ms, c.stage_id, c.execution_id, o.operator_id,
    trim(o.name) AS operator, call_site, details AS details_json, evidence AS evidence_json
FROM run_cause c LEFT JOIN operator o ON o.run = c.run AND o.execution_id = c.execution_id AND o.operator_id = coalesce(c.operator_id, (
    SELECT operator_id FROM operator
    WHERE run = c.run AND execution_id = c.execution_id AND stage_id = c.stage_id AND name NOT GLOB 'WholeStageCodegen*'
    ORDER BY name = 'Exchange', time_ms DESC, name NOT GLOB '*Join*', operator_id LIMIT 1))
ORDER BY place;

-- name: write_findings
SELECT rule, severity, message FROM finding
WHERE run = :run AND NOT superseded AND waiver(rule, workload, target) IS NULL
    AND coalesce(target_key, target, iif(json_extract(evidence, '$.recoverable_ms') IS NULL, write_id, NULL)) IS NOT NULL
ORDER BY instr('error warning note', severity), harm DESC, rule, message LIMIT 20;

-- name: measures
WITH figure AS MATERIALIZED (
    SELECT run, m.key AS position, json_extract(m.value, '$[0]') AS name, json_extract(m.value, '$[1]') AS unit,
        json_extract(m.value, '$[2]') AS amount
    FROM (SELECT run FROM usual_run UNION ALL SELECT :run) CROSS JOIN timeline USING (run) CROSS JOIN run ON run.id = run,
        json_each(json_array(
            json_array('duration', 'ms', duration_ms), json_array('start-up', 'ms', startup_ms),
            json_array('waiting for executors', 'ms', waiting_ms), json_array('driver alone', 'ms', driver_ms),
            json_array('stages', 'ms', stages_ms), json_array('commit', 'ms', commit_ms),
            json_array('task time', 'ms', task_ms), json_array('garbage collection', 'ms', gc_ms),
            json_array('input', 'bytes', input_bytes), json_array('shuffle', 'bytes', shuffle_write_bytes),
            json_array('spill', 'bytes', disk_spill_bytes), json_array('output', 'bytes', output_bytes),
            json_array('cores', 'count', peak_cores), json_array('tasks', 'count', tasks),
            json_array('failed tasks', 'count', tasks_failed))) m
), earlier AS (
    SELECT position, amount, row_number() OVER (PARTITION BY position ORDER BY amount) AS place FROM figure WHERE run <> :run
), usual AS (
    SELECT position, CAST(avg(amount) FILTER (WHERE abs(2 * place - 1 - (SELECT count(*) FROM usual_run)) <= 1) AS INTEGER) AS usual
    FROM earlier GROUP BY position
)
SELECT name, unit, amount AS now, usual,
    coalesce(amount NOT BETWEEN 0.75 * usual AND 1.33 * usual AND abs(amount - usual) >= CASE unit
        WHEN 'ms' THEN max(1000, (SELECT duration_ms / 20 FROM timeline WHERE run = :run)) WHEN 'bytes' THEN 1 << 20 ELSE 1 END, 0) AS unusual
FROM figure JOIN usual USING (position) WHERE run = :run ORDER BY position;

-- name: new_causes
SELECT json_group_array(rule) AS new_causes_json FROM (
    SELECT DISTINCT rule FROM run_cause
    WHERE 2 * (SELECT count(DISTINCT run) FROM usual_run CROSS JOIN finding f USING (run) WHERE f.rule = run_cause.rule)
        < (SELECT count(*) FROM usual_run)
    ORDER BY rule);

-- Only settings that had one value in all of them: others differ in every run.
-- name: changed_settings
WITH setting AS (
    SELECT r.id AS run, key, value FROM run r JOIN setting_set s ON s.id = r.settings, json_each(s.settings)
    WHERE r.id IN (SELECT run FROM usual_run UNION ALL SELECT :run) AND key GLOB 'spark.*' AND key NOT GLOB 'spark.databricks.clusterUsageTags.*'
        AND key <> 'spark.app.name'
)
SELECT key, max(value) FILTER (WHERE run = :run) AS now, max(value) FILTER (WHERE run <> :run) AS before
FROM setting GROUP BY key
HAVING now IS NOT before AND count(DISTINCT value) FILTER (WHERE run <> :run) <= 1
    AND count(*) FILTER (WHERE run <> :run) IN (0, (SELECT count(*) FROM usual_run))
ORDER BY key LIMIT 20;
