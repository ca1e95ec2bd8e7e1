/*
summary: The driver worked alone while no task ran
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - pause WHERE part = 'driver'
  - run WHERE tasks > 0
thresholds:
  min_gap: 2 s
  min_total: 4 s
  slow_startup: 1 min
  note_share: 10%
  warning_share: 25%
*/
SELECT g.run, g.execution_id, g.started_at AS at, 'observed' AS basis, coalesce(after.call_site, before.call_site) AS call_site,
    iif(total_ms - maybe_startup_ms >= :warning_share * active_ms, 'warning', 'note') AS severity,
    iif(compacted OR ((dropped_events > 0 OR log_state = 'damaged') AND doubtful_gaps > 0),
        'jobs may be missing from the log', NULL) AS not_checked,
    printf('the driver worked alone for %s, %s of the run', format_duration(total_ms),
        format_percent(1.0 * total_ms / active_ms)) AS message,
    printf('%s%s, %s', iif(gaps > 1, printf('the longest of %d gaps is ', gaps), ''), format_duration(longest_ms),
        CASE WHEN job_before = job_after THEN printf('inside job %d', job_after)
        WHEN job_before IS NULL THEN printf('before job %d', job_after)
        WHEN job_after IS NULL THEN printf('after the last job, %d', job_before)
        ELSE printf('between jobs %d and %d', job_before, job_after) END) AS detail_when,
    before.call_site AS detail_after, after.call_site AS detail_before,
    CASE
    WHEN job_before = job_after THEN 'a job was open and no task started: look for a huge task closure, or for excluded executors'
    WHEN g.execution_id IS NOT NULL
        THEN 'Spark was planning, listing files or calling the catalog: read fewer paths, and checkpoint() a very long plan'
    WHEN job_before IS NULL THEN 'look before the first action for imports, downloads, a slow catalog or a long file listing'
    WHEN job_after IS NULL THEN 'call spark.stop() before the work that needs no cluster, or move that work into Spark'
    ELSE 'look between these actions for loops over collect(), toPandas(), sleeps, outside calls or a long file listing'
    END AS fix,
    total_ms AS evidence_recoverable_ms, 1 AS evidence_at_most, gaps AS evidence_gaps, longest_ms AS evidence_longest_ms
FROM (
    SELECT p.*, active_ms, max(p.duration_ms) AS longest_ms, sum(p.duration_ms) AS total_ms, count(*) AS gaps,
        -- Job ids count up, so no lost job can hide between two that follow each other.
        sum(job_after - job_before IS NOT 1) AS doubtful_gaps,
        sum(iif(job_before IS NULL, min(p.duration_ms, :slow_startup), 0)) AS maybe_startup_ms
    FROM judged_run JOIN timeline USING (run) JOIN pause p USING (run)
    WHERE session = 'batch' AND part = 'driver' AND p.duration_ms >= :min_gap
        -- A warehouse loads and unloads while the driver waits.
        AND NOT EXISTS (SELECT 1 FROM write w WHERE w.run = p.run AND w.sink IN ('redshift', 'jdbc', 'other')
                        AND w.started_at < p.started_at + p.duration_ms AND w.ended_at > p.started_at
                        AND p.execution_id IS NOT NULL)
        AND NOT EXISTS (SELECT 1 FROM scan c WHERE c.run = p.run AND c.execution_id = p.execution_id
                        AND (c.format LIKE '%redshift%' OR c.format LIKE '%snowflake%'))
    GROUP BY run
) g JOIN run ON run.id = g.run
    LEFT JOIN job before ON before.run = g.run AND before.job_id = job_before
    LEFT JOIN job after ON after.run = g.run AND after.job_id = job_after
WHERE total_ms - maybe_startup_ms >= max(:min_total, :note_share * active_ms)
