/*
summary: A very large table was broadcast
scope: run
needs:
  - timeline WHERE duration_ms >= 5000
  - run WHERE joins > 0
  - operator WHERE name = 'BroadcastExchange' AND json_extract(metrics, '$."data size".total') >= 1 << 20
thresholds:
  max_broadcast: 512 MiB
  warning_broadcast: 2 GiB
*/
SELECT run, execution_id, operator_id, 'observed' AS basis,
    iif(size >= :warning_broadcast, 'warning', 'note') AS severity,
    printf('a broadcast of %s took %s on the driver and on each executor', format_count(rows, 'row'), format_bytes(size)) AS message,
    format_count(nullif(broadcasts - 1, 0), 'more broadcast') AS detail_also,
    iif(parse_size(setting(run, execution_id, 'spark.sql.autoBroadcastJoinThreshold')) > 100 << 20,
        'lower spark.sql.autoBroadcastJoinThreshold from ' || setting(run, execution_id, 'spark.sql.autoBroadcastJoinThreshold'),
        'remove the broadcast hint, or select fewer columns; if there is no hint, Spark misjudged the size: use the MERGE hint') AS fix,
    size AS evidence_bytes
FROM (
    SELECT run, execution_id, operator_id, rows, max(json_extract(metrics, '$."data size".total')) AS size, count(*) AS broadcasts
    FROM judged_run JOIN operator USING (run)
    WHERE name = 'BroadcastExchange' AND json_extract(metrics, '$."data size".total') >= :max_broadcast GROUP BY run
)
