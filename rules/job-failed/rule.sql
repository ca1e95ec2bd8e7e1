/*
summary: A Spark job failed
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - run WHERE jobs_failed > 0
thresholds:
  warning_share: 15%
*/
SELECT run, execution_id, call_site, 'observed' AS basis,
    (SELECT max(stage_id) FROM stage s WHERE s.run = f.run AND s.job_id = f.job_id AND s.outcome = 'failed') AS stage_id,
    iif(run_outcome = 'failed' OR failed_ms >= :warning_share * active_ms, 'warning', 'note') AS severity,
    printf('job %d failed%s%s', job_id, ' after ' || format_duration(ended_at - started_at),
        iif(run_outcome = 'succeeded', ', and the run went on', '')) AS message,
    error_headline(error) AS detail_error,
    format_count(nullif(failures - 1, 0), 'more job') AS detail_also,
    'cure the error, which `sparkwright explain` prints whole' AS fix,
    failures AS evidence_jobs_failed, min(failed_ms, active_ms) AS evidence_at_stake_ms
FROM (
    SELECT job.*, run.outcome AS run_outcome, active_ms, max(job.job_id), count(*) AS failures,
        sum(job.ended_at - job.started_at) AS failed_ms
    FROM judged_run j JOIN timeline USING (run) JOIN job USING (run) JOIN run ON run.id = j.run
    WHERE job.outcome = 'failed' AND coalesce(job.error, '') NOT REGEXP '^[^\n]{0,80}Job \d+ cancell?ed'
    GROUP BY j.run
) f
