/*
summary: The driver spent much of the run between very many short jobs
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - run WHERE jobs >= 10 AND dropped_events = 0 AND NOT compacted
thresholds:
  min_jobs: 100
  note_share: 30%
  warning_time: 10 min
*/
SELECT run, 'observed' AS basis, iif(between_ms >= :warning_time, 'warning', 'note') AS severity,
    (SELECT call_site FROM job WHERE job.run = r.run GROUP BY call_site ORDER BY count(*) DESC, call_site LIMIT 1) AS call_site,
    printf('the driver spent about %s on each of %s, %s of the run', format_duration(between_ms / jobs),
        format_count(jobs, 'job'), format_percent(1.0 * between_ms / duration_ms)) AS message,
    'if a loop runs these, replace it by one query with groupBy, a join or partitionBy; or run its turns from several threads' AS fix,
    jobs AS evidence_jobs, between_ms AS evidence_at_stake_ms
FROM (
    -- The long pauses are driver-gap's.
    SELECT j.run, jobs, duration_ms, active_ms, driver_ms - (
        SELECT coalesce(sum(duration_ms), 0) FROM pause WHERE pause.run = j.run AND part = 'driver' AND duration_ms >= 2000) AS between_ms
    FROM judged_run j JOIN timeline USING (run) JOIN run ON run.id = j.run
    WHERE session = 'batch' AND jobs >= :min_jobs
) r
WHERE between_ms >= :note_share * active_ms
