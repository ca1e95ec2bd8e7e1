-- Two runs, :before and :after. Ids differ between runs, so queries and stages are paired by what they are.

-- The latest selected run; then the latest before it of its workload, or else of the logs that were named.
-- name: last_two
WITH latest AS (SELECT r.* FROM selected_run s CROSS JOIN run r ON r.id = s.run ORDER BY started_at DESC, run_id LIMIT 1)
SELECT r.run_id FROM latest, run r
WHERE r.id = latest.id OR coalesce(r.started_at <= latest.started_at, 1) AND (r.workload = latest.workload OR :of_logs AND r.id IN selected_run)
ORDER BY r.id <> latest.id, r.id NOT IN selected_run, r.workload <> latest.workload, r.started_at DESC, r.run_id LIMIT 2;

-- name: tables
CREATE TEMP TABLE item (kind TEXT, side INTEGER, id INTEGER, likenesses TEXT, PRIMARY KEY (kind, side, id));
CREATE TEMP TABLE pair (kind TEXT, before_id INTEGER, after_id INTEGER, UNIQUE (kind, before_id), UNIQUE (kind, after_id));
CREATE TEMP TABLE side AS SELECT 0 AS side, :before AS run UNION ALL SELECT 1, :after;

-- Strictest first. A call site loses its line, which moves when the file is edited.
-- name: query_likenesses
INSERT INTO item
SELECT 'query', side, execution_id, json_array(
    structure || ' ' || (SELECT subtree FROM operator o WHERE o.run = e.run AND o.execution_id = e.execution_id ORDER BY operator_id LIMIT 1),
    structure || ' ' || coalesce(call_site, description),
    structure,
    (SELECT group_concat(name) FROM (SELECT DISTINCT name FROM operator o WHERE o.run = e.run AND o.execution_id = e.execution_id
                                     AND last_id = operator_id ORDER BY name)) || ' ' || rtrim(coalesce(call_site, description), '0123456789'),
    coalesce(call_site, description))
FROM side JOIN execution e USING (run);

-- A stage is known by its query and its highest operator, since adaptive execution submits stages in any order.
-- name: stage_likenesses
WITH head AS MATERIALIZED (
    SELECT side, stage_id, execution_id, min(operator_id) AS operator_id, subtree, name
    FROM side JOIN operator USING (run) WHERE stage_id IS NOT NULL GROUP BY side, stage_id, execution_id
), placed AS (
    SELECT side.side, s.stage_id, s.name, s.is_result, h.operator_id, h.subtree, h.name AS operator,
        s.stage_id = max(s.stage_id) OVER (PARTITION BY side.side, s.execution_id) AS is_last,
        (SELECT group_concat(value) FROM (SELECT DISTINCT rtrim(value, '0123456789 ()') AS value FROM json_each(s.scopes) ORDER BY 1)) AS scopes,
        CASE WHEN s.execution_id IS NULL THEN 'rdd'
            WHEN side.side = 0 THEN (SELECT after_id FROM pair WHERE kind = 'query' AND before_id = s.execution_id)
            ELSE s.execution_id END AS query
    FROM side JOIN stage s USING (run)
    LEFT JOIN head h ON h.side = side.side AND h.stage_id = s.stage_id AND h.execution_id = s.execution_id
    GROUP BY side.side, s.stage_id
)
INSERT INTO item
SELECT 'stage', side, stage_id, json_array(
    query || ' ' || subtree,
    query || ' ' || operator_id || operator || scopes,
    query || ' ' || name || coalesce(scopes, ''),
    query || ' ' || scopes,
    iif(query = 'rdd', NULL, query || ' ' || is_result || operator),
    iif(query <> 'rdd' AND is_last, query, NULL))
FROM placed;

-- Among equals, the first of one run goes with the first of the other, and so on.
-- name: match
WITH unpaired AS (
    SELECT side, id, json_extract(likenesses, '$[' || :round || ']') AS likeness FROM item
    WHERE kind = :kind AND NOT iif(side, EXISTS (SELECT 1 FROM pair WHERE kind = :kind AND after_id = id),
                                   EXISTS (SELECT 1 FROM pair WHERE kind = :kind AND before_id = id))
), numbered AS (
    SELECT *, row_number() OVER (PARTITION BY side, likeness ORDER BY id) AS nth FROM unpaired WHERE likeness IS NOT NULL
)
INSERT INTO pair
SELECT :kind, max(iif(side, NULL, id)), max(iif(side, id, NULL)) FROM numbered GROUP BY likeness, nth HAVING count(*) = 2;

-- name: keep_unmatched
INSERT OR IGNORE INTO pair SELECT kind, iif(side, NULL, id), iif(side, id, NULL) FROM item WHERE kind = :kind;

-- name: differences
CREATE TEMP TABLE stage_sum AS
SELECT side, stage_id, execution_id, max(coalesce(completed_at, last_task_at)) - min(coalesce(first_task_at, submitted_at)) AS duration_ms,
    sum(tasks_succeeded + tasks_failed + tasks_killed) AS tasks, sum(task_ms) AS task_ms, max(duration_max_ms) AS slowest_task_ms,
    sum(input_bytes + shuffle_read_bytes) AS read_bytes, sum(input_records + shuffle_read_records) AS read_rows,
    sum(disk_spill_bytes) AS spill_bytes
FROM side JOIN stage USING (run) GROUP BY side, stage_id;
CREATE INDEX stage_sum_by_id ON stage_sum (side, stage_id);
CREATE INDEX stage_sum_by_query ON stage_sum (side, execution_id);

-- Operators are counted by name, without those that only frame others.
CREATE TEMP TABLE plan_change AS
WITH counted AS (
    SELECT p.rowid AS pair, 0 AS side, name FROM pair p JOIN operator ON run = :before AND execution_id = before_id
    WHERE kind = 'query' AND after_id IS NOT NULL
    UNION ALL
    SELECT p.rowid, 1, name FROM pair p JOIN operator ON run = :after AND execution_id = after_id
    WHERE kind = 'query' AND before_id IS NOT NULL
)
SELECT pair, trim(name) AS operator, sum(side = 0) AS before, sum(side = 1) AS after FROM counted
WHERE name NOT GLOB 'WholeStageCodegen*' AND name NOT GLOB '*QueryStage' AND name <> 'InputAdapter'
GROUP BY pair, name HAVING before <> after;
CREATE INDEX plan_change_by_pair ON plan_change (pair);

-- A run's settings, and those that a session changed for a matched query.
CREATE TEMP TABLE setting_change AS
WITH changed AS (
    SELECT NULL AS query, key FROM side JOIN run r ON r.id = side.run JOIN setting_set s ON s.id = r.settings, json_each(s.settings)
    GROUP BY key HAVING count(*) = 1 OR min(value) <> max(value)
), session AS (
    SELECT min(before_id) AS before_id, after_id, b.settings AS before_set, a.settings AS after_set
    FROM pair JOIN execution b ON b.run = :before AND b.execution_id = before_id
    JOIN execution a ON a.run = :after AND a.execution_id = after_id
    WHERE kind = 'query' AND a.settings IS NOT b.settings GROUP BY b.settings, a.settings
), difference AS (
    SELECT key, query, setting(:before, NULL, key) AS before, setting(:after, NULL, key) AS after FROM changed
    UNION ALL
    SELECT key, after_id, setting(:before, before_id, key), setting(:after, after_id, key)
    FROM session JOIN setting_set s ON s.id IN (before_set, after_set), json_each(s.settings)
    UNION ALL
    SELECT 'Spark version', NULL, (SELECT spark_version FROM run WHERE id = :before), (SELECT spark_version FROM run WHERE id = :after)
)
SELECT key, before, after, iif(count(query) = count(*), min(query), NULL) AS execution_id FROM difference
WHERE before IS NOT after AND key <> 'spark.app.name' GROUP BY key, before, after;

-- name: summary
WITH described AS (
    SELECT side, ended_at - started_at AS duration_ms,
        json_object('run_id', run_id, 'app_id', app_id, 'name', coalesce(name, workload), 'workload', workload, 'spark_version', spark_version,
                    'started_at', started_at, 'duration_ms', ended_at - started_at, 'outcome', outcome, 'log_state', log_state) AS run
    FROM side JOIN run ON id = side.run
)
SELECT b.run AS before_json, a.run AS after_json, a.duration_ms - b.duration_ms AS change_ms,
    CASE WHEN abs(a.duration_ms - b.duration_ms) <= 0.02 * b.duration_ms THEN 'about as long'
        WHEN a.duration_ms >= 2 * b.duration_ms THEN printf('%.1f times as long', 1.0 * a.duration_ms / b.duration_ms)
        ELSE format_percent(1.0 * abs(a.duration_ms - b.duration_ms) / b.duration_ms) || iif(a.duration_ms > b.duration_ms, ' longer', ' shorter')
    END AS change, :cause AS likely_cause,
    (SELECT count(*) FROM pair WHERE kind = 'query' AND before_id + after_id IS NOT NULL) AS queries_matched,
    (SELECT count(*) FROM pair WHERE kind = 'query' AND before_id + after_id IS NULL) AS queries_unmatched,
    (SELECT count(*) FROM pair WHERE kind = 'stage' AND before_id + after_id IS NOT NULL) AS stages_matched,
    (SELECT count(*) FROM pair WHERE kind = 'stage' AND before_id + after_id IS NULL) AS stages_unmatched,
    (SELECT count(*) FROM setting_change) AS settings_changed,
    :limit > 0 AND :limit < max((SELECT count(*) FROM setting_change), (SELECT count(*) FROM plan_change),
        (SELECT count(*) FROM pair GROUP BY kind ORDER BY 1 DESC)) AS shortened
FROM described b, described a WHERE b.side = 0 AND a.side = 1;

-- name: figures
WITH whole AS (
    SELECT side, json_array(
        json_array('duration', 'ms', r.ended_at - r.started_at), json_array('start-up', 'ms', startup_ms),
        json_array('waiting for executors', 'ms', waiting_ms), json_array('driver alone', 'ms', driver_ms),
        json_array('stages', 'ms', stages_ms), json_array('commit', 'ms', commit_ms), json_array('idle', 'ms', idle_ms),
        json_array('task time', 'ms', task_ms), json_array('garbage collection', 'ms', gc_ms),
        json_array('core time', 'ms', core_ms), json_array('peak cores', 'count', peak_cores),
        json_array('tasks', 'count', tasks), json_array('failed tasks', 'count', tasks_failed),
        json_array('rows read', 'count', (SELECT sum(input_records) FROM stage WHERE run = r.id)),
        json_array('input', 'bytes', input_bytes), json_array('shuffle', 'bytes', shuffle_write_bytes),
        json_array('spill to disk', 'bytes', disk_spill_bytes),
        json_array('rows written', 'count', (SELECT sum(output_records) FROM stage WHERE run = r.id)),
        json_array('output', 'bytes', output_bytes),
        json_array('files written', 'count', (SELECT sum(files) FROM write WHERE run = r.id))) AS figures
    FROM side JOIN run r ON r.id = side.run LEFT JOIN timeline t ON t.run = r.id
), figure AS (
    SELECT json_extract(value, '$[0]') AS name, json_extract(value, '$[1]') AS unit, min(key) AS position,
        max(iif(side, NULL, json_extract(value, '$[2]'))) AS before, max(iif(side, json_extract(value, '$[2]'), NULL)) AS after
    FROM whole, json_each(figures) GROUP BY 1
)
SELECT name, unit, before, after, 1.0 * (after - before) / before AS change FROM figure
WHERE before > 0 OR after > 0 ORDER BY position;

-- name: queries
SELECT json_object('before', before_id, 'after', after_id) AS id_json, coalesce(a.description, b.description) AS description,
    CASE WHEN before_id IS NULL THEN 'added' WHEN after_id IS NULL THEN 'removed'
        WHEN EXISTS (SELECT 1 FROM plan_change WHERE pair = p.rowid) THEN 'changed' ELSE 'same' END AS status,
    json_object('before', b.ended_at - b.started_at, 'after', a.ended_at - a.started_at) AS duration_ms_json,
    coalesce(a.ended_at - a.started_at, 0) - coalesce(b.ended_at - b.started_at, 0) AS change_ms,
    1.0 * (a.ended_at - a.started_at) / (b.ended_at - b.started_at) - 1 AS change,
    json_object('before', b.task_ms, 'after', a.task_ms) AS task_ms_json,
    json_object('before', b.outcome, 'after', a.outcome) AS outcome_json,
    json_object('before', (SELECT sum(read_bytes) FROM stage_sum WHERE side = 0 AND execution_id = before_id),
                'after', (SELECT sum(read_bytes) FROM stage_sum WHERE side = 1 AND execution_id = after_id)) AS read_bytes_json
FROM pair p LEFT JOIN execution b ON b.run = :before AND b.execution_id = before_id
LEFT JOIN execution a ON a.run = :after AND a.execution_id = after_id
WHERE kind = 'query' ORDER BY abs(change_ms) DESC, before_id, after_id LIMIT :limit;

-- name: stages
SELECT json_object('before', before_id, 'after', after_id) AS id_json,
    (SELECT work FROM stage_work WHERE run = iif(after_id IS NULL, :before, :after) AND stage_id = coalesce(after_id, before_id)) AS work,
    CASE WHEN before_id IS NULL THEN 'added' WHEN after_id IS NULL THEN 'removed' ELSE 'matched' END AS status,
    json_object('before', b.duration_ms, 'after', a.duration_ms) AS duration_ms_json,
    coalesce(a.duration_ms, 0) - coalesce(b.duration_ms, 0) AS change_ms, 1.0 * a.duration_ms / b.duration_ms - 1 AS change,
    json_object('before', b.tasks, 'after', a.tasks) AS tasks_json,
    json_object('before', b.task_ms, 'after', a.task_ms) AS task_ms_json,
    json_object('before', b.slowest_task_ms, 'after', a.slowest_task_ms) AS slowest_task_ms_json,
    json_object('before', b.read_bytes, 'after', a.read_bytes) AS read_bytes_json,
    json_object('before', b.read_rows, 'after', a.read_rows) AS read_rows_json,
    json_object('before', b.spill_bytes, 'after', a.spill_bytes) AS spill_bytes_json
FROM pair LEFT JOIN stage_sum b ON b.side = 0 AND b.stage_id = before_id LEFT JOIN stage_sum a ON a.side = 1 AND a.stage_id = after_id
WHERE kind = 'stage' ORDER BY abs(change_ms) DESC, before_id, after_id LIMIT :limit;

-- name: plans
SELECT json_object('before', before_id, 'after', after_id) AS id_json, operator, json_object('before', before, 'after', after) AS count_json
FROM plan_change JOIN pair p ON p.rowid = plan_change.pair
ORDER BY NOT (operator GLOB '*Join' OR operator = 'CartesianProduct'), after_id, after - before, operator LIMIT :limit;

-- name: settings
SELECT *, execution_id IS NOT NULL AS in_session FROM setting_change
ORDER BY NOT (key GLOB 'spark.sql.*' OR key GLOB 'spark.executor.[cim]*' OR key = 'Spark version'), key NOT GLOB 'spark*', key, execution_id
LIMIT :limit;

-- name: findings
WITH seen AS (
    SELECT side, rule, target, severity, message,
        row_number() OVER (PARTITION BY rule, target ORDER BY side DESC, severity <> 'error', severity <> 'warning', harm DESC, message) AS nth,
        sum(side = 0) OVER same AS before, sum(side = 1) OVER same AS after
    FROM side JOIN finding USING (run) WHERE NOT superseded AND waiver(rule, workload, target) IS NULL
    WINDOW same AS (PARTITION BY rule, target)
)
SELECT CASE WHEN before = 0 THEN 'new' WHEN after = 0 THEN 'gone' ELSE 'lasting' END AS status, rule, severity, target, message, before, after
FROM seen WHERE nth = 1 ORDER BY before > 0, after = 0, severity <> 'error', severity <> 'warning', rule, target;

-- Names the part of the run that grew most, and the next if it is a quarter of the slowdown. For the stages, each
-- candidate claims the milliseconds that it can account for, and the largest claim wins. Changed tuning is named too.
-- name: likely_cause
WITH fact AS MATERIALIZED (
    SELECT r.id, r.spark_version, r.peak_cores, r.input_bytes, r.shuffle_write_bytes, r.disk_spill_bytes, r.gc_ms, r.task_ms,
        r.tasks_failed, r.stages, t.duration_ms, t.startup_ms, t.waiting_ms, t.driver_ms, t.stages_ms, t.commit_ms, t.idle_ms,
        (SELECT sum(input_records) FROM stage WHERE run = r.id) AS input_rows,
        (SELECT total(failed_task_ms) FROM stage WHERE run = r.id) AS failed_ms,
        (SELECT group_concat(n || ' ' || name, ', ') FROM (SELECT name, count(*) AS n FROM operator WHERE run = r.id
            AND (name GLOB '*Join' OR name = 'CartesianProduct') GROUP BY name ORDER BY name)) AS joins
    FROM run r JOIN timeline t ON t.run = r.id WHERE r.id IN (:before, :after)
), b AS (SELECT * FROM fact WHERE id = :before), a AS (SELECT * FROM fact WHERE id = :after),
grown AS (SELECT a.stages_ms - b.stages_ms AS ms, a.duration_ms - b.duration_ms AS whole_ms FROM a, b),
claim (ms, sentence) AS (
    SELECT 0.25 * ms, printf('its stages took %s longer', format_duration(ms)) FROM grown
    UNION ALL
    SELECT min(ms, b.stages_ms * (1.0 * a.input_bytes / b.input_bytes - 1)),
        printf('it read more data: %s, up from %s', format_bytes(a.input_bytes), format_bytes(b.input_bytes))
    FROM a, b, grown WHERE a.input_bytes > 1.2 * b.input_bytes
    UNION ALL
    SELECT 0.99 * min(ms, b.stages_ms * (1.0 * a.input_rows / b.input_rows - 1)),
        printf('it read more data: %s, up from %s', format_count(a.input_rows, 'row'), format_count(b.input_rows))
    FROM a, b, grown WHERE a.input_rows > 1.2 * b.input_rows
    UNION ALL
    SELECT min(ms, b.stages_ms * (1.0 * b.peak_cores / a.peak_cores - 1)),
        printf('it had fewer cores: %d, down from %d', a.peak_cores, b.peak_cores)
    FROM a, b, grown WHERE b.peak_cores > 1.2 * a.peak_cores
    UNION ALL
    SELECT min(ms, 1.0 * a.stages_ms * (a.failed_ms - b.failed_ms) / a.task_ms),
        printf('%s failed and had to run again, up from %s', format_count(a.tasks_failed, 'task'), format_count(b.tasks_failed))
    FROM a, b, grown WHERE a.tasks_failed > b.tasks_failed
    UNION ALL
    SELECT min(ms, 1.0 * a.stages_ms * (a.gc_ms - b.gc_ms) / a.task_ms),
        printf('garbage collection took %s of task time, up from %s', format_duration(a.gc_ms), format_duration(b.gc_ms))
    FROM a, b, grown WHERE a.gc_ms * 1.0 / a.task_ms > 1.5 * b.gc_ms / b.task_ms
    UNION ALL
    SELECT 0.7 * ms, printf('the plan changed: its joins are %s, and were %s', a.joins, b.joins)
    FROM a, b, grown WHERE a.joins <> b.joins
    UNION ALL
    SELECT 0.5 * ms, printf('it spilled %s to disk, up from %s', format_bytes(a.disk_spill_bytes), format_bytes(b.disk_spill_bytes))
    FROM a, b, grown WHERE a.disk_spill_bytes > 2 * b.disk_spill_bytes
    UNION ALL
    SELECT 0.4 * ms, printf('it shuffled %s, up from %s', format_bytes(a.shuffle_write_bytes), format_bytes(b.shuffle_write_bytes))
    FROM a, b, grown WHERE a.shuffle_write_bytes > 2 * b.shuffle_write_bytes
    UNION ALL
    SELECT 0.35 * ms, printf('it ran %s, up from %s', format_count(a.stages, 'stage'), format_count(b.stages))
    FROM a, b, grown WHERE a.stages > 1.2 * b.stages
    UNION ALL
    SELECT 0.3 * ms, printf('its tasks took %s, up from %s, on no more input', format_duration(a.task_ms), format_duration(b.task_ms))
    FROM a, b, grown WHERE a.task_ms > 1.2 * b.task_ms AND a.input_bytes <= 1.2 * b.input_bytes AND a.input_rows <= 1.2 * b.input_rows
    UNION ALL
    -- A rule that is new in this run says more than the figures that it was drawn from, so it wins a close call.
    SELECT min(ms, coalesce(2 * sum(json_extract(evidence, '$.recoverable_ms')), 0.6 * sum(json_extract(evidence, '$.at_stake_ms')))),
        rule || ': ' || (SELECT message FROM finding WHERE run = :after AND rule = f.rule AND NOT superseded ORDER BY harm DESC, message)
    FROM finding f, grown
    WHERE run = :after AND NOT superseded AND coalesce(stage_id, operator_id) IS NOT NULL AND rule NOT IN (SELECT rule FROM finding WHERE run = :before)
    GROUP BY rule
), part AS (
    SELECT ms, (SELECT sentence FROM claim ORDER BY claim.ms DESC, sentence) AS sentence FROM grown
    UNION ALL
    SELECT value, printf('%s took %s longer', key, format_duration(value))
    FROM a, b, json_each(json_object('start-up', a.startup_ms - b.startup_ms, 'the wait for executors', a.waiting_ms - b.waiting_ms,
        'work on the driver alone', a.driver_ms - b.driver_ms, 'committing the output', a.commit_ms - b.commit_ms,
        'the idle time between actions', a.idle_ms - b.idle_ms))
), tuning AS (
    SELECT key, max(iif(run = :before, value, NULL)) AS before, max(iif(run = :after, value, NULL)) AS after
    FROM (SELECT id AS run, settings FROM run WHERE id IN (:before, :after)
          UNION SELECT run, settings FROM execution WHERE run IN (:before, :after)) used
    JOIN setting_set s ON s.id = used.settings, json_each(s.settings)
    WHERE (key GLOB 'spark.sql.shuffle.*' OR key GLOB 'spark.sql.adaptive.*' OR key GLOB 'spark.sql.files.*' OR key GLOB 'spark.sql.join.*'
        OR key GLOB 'spark.memory.*' OR key GLOB 'spark.dynamicAllocation.*' OR key GLOB 'spark.executor.memory*'
        OR key IN ('spark.sql.autoBroadcastJoinThreshold', 'spark.default.parallelism', 'spark.executor.cores',
                   'spark.executor.instances', 'spark.cores.max', 'spark.task.cpus', 'spark.speculation'))
    GROUP BY key HAVING before IS NOT after
    UNION ALL
    SELECT 'Spark', b.spark_version, a.spark_version FROM a, b WHERE a.spark_version <> b.spark_version
), said AS (
    SELECT (SELECT group_concat(sentence, '; ')
            FROM (SELECT *, row_number() OVER (ORDER BY ms DESC, sentence) AS place FROM part ORDER BY place LIMIT 2)
            WHERE place = 1 OR ms >= 0.25 * (SELECT whole_ms FROM grown)) AS cause,
        (SELECT group_concat(printf('%s went from %s to %s', key, coalesce(before, 'its default'), coalesce(after, 'its default')), '; ')
         FROM (SELECT * FROM tuning ORDER BY key LIMIT 3)) AS settings
)
SELECT cause || coalesce('; ' || settings, '') FROM said, grown, b WHERE whole_ms > 0.05 * b.duration_ms;
