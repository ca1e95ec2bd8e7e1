/*
summary: Executors were held but mostly idle
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - run WHERE executors > 1 AND tasks > 0 AND task_ms < core_ms / 2 AND dropped_events = 0 AND NOT compacted
thresholds:
  max_use: 30%
  min_idle: 1 min
  warning_idle: 10 h
*/
SELECT run, 'observed' AS basis, iif(held_ms - used_ms >= :warning_idle, 'warning', 'note') AS severity,
    printf('tasks used %s of the cores held, and %s of core time was idle', format_percent(1.0 * used_ms / held_ms),
        format_duration(held_ms - used_ms)) AS message,
    printf('up to %s, and at most %s at once in a stage', format_count(peak_cores, 'core'), format_count(min(widest, peak_cores), 'task')) AS detail_held,
    CASE
    WHEN vendor = 'databricks' THEN 'let the cluster autoscale, from fewer workers'
    WHEN coalesce(setting(run, NULL, 'spark.dynamicAllocation.enabled'), '') NOT LIKE 'true'
        THEN 'set spark.dynamicAllocation.enabled=true, with '
            || iif(setting(run, NULL, 'spark.shuffle.service.enabled') LIKE 'true', 'a low minExecutors',
                   iif(version_at_least(spark_version, '3.0'), 'shuffle tracking', 'the external shuffle service'))
    WHEN CAST(setting(run, NULL, 'spark.dynamicAllocation.minExecutors') AS INTEGER) * 2 >= executors
        THEN 'lower spark.dynamicAllocation.minExecutors from ' || setting(run, NULL, 'spark.dynamicAllocation.minExecutors')
    ELSE printf('lower spark.dynamicAllocation.executorIdleTimeout from %s, or set a lower maxExecutors',
            coalesce(setting(run, NULL, 'spark.dynamicAllocation.executorIdleTimeout'), '60s'))
        || iif(EXISTS (SELECT 1 FROM cache WHERE cache.run = held.run), '; cached data keeps executors alive until unpersist()', '')
    END AS fix,
    held_ms - used_ms AS evidence_idle_core_ms
FROM (
    SELECT j.run, vendor, spark_version, peak_cores, executors,
        core_ms - peak_cores * (startup_ms + commit_ms) AS held_ms,
        task_ms * max(coalesce(CAST(setting(j.run, NULL, 'spark.task.cpus') AS INTEGER), 1), 1) AS used_ms,
        (SELECT max(peak_running) FROM stage WHERE stage.run = j.run) AS widest
    FROM judged_run j JOIN timeline USING (run) JOIN run ON run.id = j.run WHERE session = 'batch'
) held
WHERE used_ms < :max_use * held_ms AND held_ms - used_ms >= :min_idle
