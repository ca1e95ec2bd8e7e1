-- name: all
SELECT id FROM run;

-- name: named
SELECT r.id FROM json_each(:run_ids) AS named CROSS JOIN run AS r ON r.run_id = named.value;

-- name: narrow
SELECT r.id FROM selected_run AS s CROSS JOIN run AS r ON r.id = s.run
WHERE (:run_name IS NULL OR r.app_id = :run_name OR instr(r.run_id, :run_name) = 1)
    AND (:since IS NULL OR coalesce(r.ended_at, r.started_at) >= :since)
    AND (:job IS NULL OR job_matches(:job, r.workload) OR job_matches(:job, r.name)
        OR EXISTS (SELECT 1 FROM job WHERE job.run = r.id AND job_matches(:job, job.workload)))
    AND (:target IS NULL OR r.id IN (
        SELECT w.run FROM target AS t CROSS JOIN step AS w USING (target_key)
        WHERE target_matches(:target, t.name) OR target_matches(:target, t.location)
        UNION ALL
        SELECT w.run FROM target AS t CROSS JOIN reading AS w USING (target_key)
        WHERE target_matches(:target, t.name) OR target_matches(:target, t.location)));

-- name: latest
SELECT r.run_id, coalesce(r.name, r.workload), coalesce(r.app_id, r.run_id), r.started_at, count(*) OVER ()
FROM selected_run AS s CROSS JOIN run AS r ON r.id = s.run
ORDER BY r.started_at DESC, r.run_id LIMIT 1;

-- name: run
SELECT DISTINCT coalesce(app_id, run_id) FROM run;

-- name: job
SELECT DISTINCT workload FROM run;

-- name: target
SELECT format_target(name) FROM target WHERE name IS NOT NULL;
