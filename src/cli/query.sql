-- name: views
SELECT name FROM sqlite_master WHERE type = 'view' ORDER BY name;

-- name: columns
-- Those of the views that a statement names.
SELECT c.name FROM sqlite_master AS v, pragma_table_info(v.name) AS c
WHERE v.type = 'view' AND instr(lower(:sql), v.name);
