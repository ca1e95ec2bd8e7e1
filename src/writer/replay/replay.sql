-- name: targets
SELECT target_key, name FROM target AS t
WHERE (target_key IN (SELECT value FROM json_each(:flagged))
        OR :target IS NOT NULL AND (target_matches(:target, name) OR target_matches(:target, location))
            AND EXISTS (SELECT 1 FROM step WHERE target_key = t.target_key AND run IN selected_run))
ORDER BY name, namespace;

-- name: reader
SELECT run_id, app_id, workload FROM run WHERE id = :run;
