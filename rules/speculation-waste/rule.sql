/*
summary: Speculative copies ran beside tasks that they could not overtake
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - run WHERE tasks_killed > 0
  - stage WHERE tasks_speculative > 0
uses: [timed_stage]
thresholds:
  note_share: 5%
  warning_share: 15%
*/
SELECT run, execution_id, stage_id, 'observed' AS basis,
    iif(waste_ms >= :warning_share * run_task_ms, 'warning', 'note') AS severity,
    printf('%s used %s of core time, %s of all, and the slow tasks stayed slow', format_count(copies, 'speculative copy', 'speculative copies'),
        format_duration(waste_ms), format_percent(1.0 * waste_ms / run_task_ms)) AS message,
    'a copy reads the same rows as its original: cure the skew, or set spark.speculation=false for this job' AS fix,
    waste_ms AS evidence_wasted_core_ms, copies AS evidence_copies
FROM (
    SELECT s.run, execution_id, stage_id, run.task_ms AS run_task_ms, max(speculation_waste_ms),
        sum(speculation_waste_ms) AS waste_ms, sum(tasks_speculative) AS copies
    FROM timed_stage s JOIN run ON run.id = s.run
    WHERE tasks_speculative > 0 AND duration_max_ms >= 2 * typical_ms AND slowest_read_records > 1.5 * read_records_p50
    GROUP BY s.run
)
WHERE waste_ms >= :note_share * run_task_ms
