-- A run's narrow stages for each cause, with the columns of the one that lost the most time. Needs narrow_stage.
SELECT *, max(ms), CAST(sum(ms) AS INTEGER) AS total_ms,
    count(DISTINCT stage_id) AS stages, json_group_array(DISTINCT stage_id) AS stage_ids
FROM narrow_stage
GROUP BY run, narrowed_by
