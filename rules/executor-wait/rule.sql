/*
summary: Jobs waited while the run had no executor
scope: run
needs:
  - timeline WHERE waiting_ms >= 5000
thresholds:
  min_wait: 10 s
  note_share: 10%
  warning_share: 25%
  warning_wait: 2 min
*/
SELECT run, job_after AS evidence_job, p.started_at AS at, 'observed' AS basis,
    iif(waiting_ms >= max(:warning_wait, :warning_share * active_ms), 'warning', 'note') AS severity,
    printf('jobs waited %s for an executor, %s of the run', format_duration(waiting_ms),
        format_percent(1.0 * waiting_ms / t.duration_ms)) AS message,
    printf('%s%s, in job %d', iif(count(*) > 1, printf('the longest of %d waits is ', count(*)), ''),
        format_duration(max(p.duration_ms)), job_after) AS detail_when,
    CASE
    WHEN coalesce(setting(run, NULL, 'spark.dynamicAllocation.enabled'), '') NOT LIKE 'true'
        OR CAST(setting(run, NULL, 'spark.dynamicAllocation.minExecutors') AS INTEGER) > 0
        THEN 'Spark had asked for executors and the cluster was slow to give them: look at the queue, and at how fast nodes or pods start'
    ELSE 'set spark.dynamicAllocation.minExecutors=1, so that a job can start at once; if the wait stays, the cluster is full or slow to grow'
    END AS fix,
    waiting_ms AS evidence_recoverable_ms, 1 AS evidence_at_most
FROM judged_run JOIN timeline t USING (run) JOIN pause p USING (run)
WHERE part = 'waiting' AND waiting_ms >= max(:min_wait, :note_share * active_ms)
GROUP BY run
