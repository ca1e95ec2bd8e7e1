-- What a stage does, in a few words: its operators from the source upwards, or else the operations on its RDDs.
-- Each stage scans its plan, so a huge plan is passed over.
CREATE VIEW stage_work AS
SELECT run, stage_id, stage_attempt, coalesce(
    iif((SELECT max(operator_id) FROM operator o WHERE o.run = s.run AND o.execution_id = s.execution_id) > 1000, NULL,
    (SELECT group_concat(value, ', ') FROM (
        SELECT DISTINCT trim(name) AS value FROM operator o
        WHERE o.run = s.run AND o.execution_id = s.execution_id AND o.stage_id = s.stage_id AND name NOT GLOB 'WholeStageCodegen*'
            AND name NOT IN ('ColumnarToRow', 'Filter', 'Exchange', 'ReusedExchange', 'AQEShuffleRead', 'WriteFiles')
            AND name NOT GLOB 'Execute *'
        ORDER BY operator_id DESC LIMIT 4))),
    (SELECT group_concat(value, ', ') FROM (
        SELECT DISTINCT trim(value) AS value FROM json_each(s.scopes)
        WHERE value NOT GLOB 'WholeStageCodegen*' AND value NOT GLOB 'mapPartitions*Internal' AND value NOT GLOB '*QueryStage'
        LIMIT 4)),
    iif(output_records > 0, 'write', NULL)) AS work
FROM stage s;
