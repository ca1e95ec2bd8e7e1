-- name: setting
SELECT coalesce(
    (SELECT json_extract(s.settings, :path) FROM execution AS e JOIN setting_set AS s ON s.id = e.settings
     WHERE e.run = :run AND e.execution_id = :execution_id),
    (SELECT json_extract(s.settings, :path) FROM run AS r JOIN setting_set AS s ON s.id = r.settings WHERE r.id = :run));
