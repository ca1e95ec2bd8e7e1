-- A target's writes lie scattered over its runs' pages, which the next target needs again.
PRAGMA cache_size = -49152;
DELETE FROM target WHERE target_key IN stale_target;
DELETE FROM step WHERE target_key IN stale_target;
DELETE FROM reading WHERE target_key IN stale_target;
