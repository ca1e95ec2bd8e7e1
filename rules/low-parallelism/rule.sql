/*
summary: A long stage had fewer tasks than the cluster had cores
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - run WHERE longest_task_ms >= 3000
  - stage WHERE duration_max_ms >= 3000 AND tasks_planned < (SELECT peak_cores FROM run WHERE id = stage.run)
uses: [timed_stage, narrow_stage, worst_narrow_stage]
supersedes: [idle-executors, large-shuffle-partitions]
thresholds:
  note_share: 5%
  warning_share: 15%
*/
SELECT run, execution_id, stage_id, 'estimated' AS basis,
    iif(total_ms >= :warning_share * active_ms, 'warning', 'note') AS severity,
    printf('stage %d ran %s for %s, with room for %d', stage_id, format_count(tasks_planned, 'task'),
        format_duration(last_task_at - first_task_at), round(slots)) AS message,
    format_count(nullif(stages - 1, 0), 'more stage') AS detail_also,
    CASE
    WHEN instr(rdds, '"CoalescedRDD"') AND shuffle_read_bytes = 0 OR instr(scopes, '"Coalesce"')
        THEN printf('coalesce(%d) also narrows all the work before it: remove it, or use repartition(%d)', tasks_planned, tasks_planned)
    WHEN instr(rdds, '"JDBCRDD"') THEN printf('raise the read''s numPartitions towards %d, if the database can bear it', round(slots))
    WHEN EXISTS (SELECT 1 FROM write w WHERE w.run = worst.run AND w.stage_id = worst.stage_id AND partitions > tasks_planned)
        THEN printf('repartition(%d, the partition columns) before the write: more tasks, and no more files', enough)
    WHEN shuffle_read_bytes = 0 AND instr(rdds, '"FileScanRDD"')
        THEN printf('set spark.sql.files.maxPartitionBytes=%dm; if the files cannot be split (gzip, multiLine, one row group), '
            || 'repartition(%d) after reading', max(input_bytes / enough >> 20, 1), enough)
    WHEN shuffle_read_bytes = 0
        THEN printf('give the source %d partitions, or repartition(%d) before the costly step', enough, enough)
    WHEN output_bytes > 0 AND output_bytes >> 25 <= tasks_planned
        THEN 'the output is small enough for few files: do the costly work before the last shuffle, not after it'
    WHEN output_bytes > 0 THEN printf('each task writes its own file: repartition(%d) before the write, for files of about %s',
        min(enough, output_bytes >> 25), format_bytes(output_bytes / min(enough, output_bytes >> 25)))
    WHEN instr(scopes, '"AQEShuffleRead"') OR instr(scopes, '"CustomShuffleReader"')
        THEN printf('adaptive execution merged the partitions because they are small (%s in all): repartition(%d) before '
            || 'the costly step', format_bytes(shuffle_read_bytes), enough)
    WHEN execution_id IS NOT NULL
        AND tasks_planned = CAST(coalesce(setting(run, execution_id, 'spark.sql.shuffle.partitions'), 200) AS INTEGER)
        THEN printf('set spark.sql.shuffle.partitions=%d', enough)
    ELSE printf('shuffle into %d partitions: look for a small repartition(), a limit or a global aggregate', enough)
    END AS fix,
    tasks_planned AS evidence_tasks, CAST(round(slots) AS INTEGER) AS evidence_slots,
    total_ms AS evidence_recoverable_ms, stage_ids AS evidence_stages_json,
    CAST(total_ms * slots AS INTEGER) AS evidence_idle_slot_ms
FROM (SELECT *, max(2 * CAST(round(slots) AS INTEGER), shuffle_read_bytes >> 27) AS enough FROM worst_narrow_stage) worst
WHERE narrowed_by = 'other' AND total_ms >= max(500, :note_share * active_ms)
