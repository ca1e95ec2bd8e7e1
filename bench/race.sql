-- DuckDB's side of the race: one table of tasks, and nothing else. LOG stands for the file.
CREATE TABLE task AS
SELECT "Stage ID", "Stage Attempt ID", unnest("Task Info"), unnest("Task Metrics", recursive := true)
FROM read_ndjson('LOG', maximum_object_size = 67108864, columns = {
    'Event': 'TEXT',
    'Stage ID': 'INTEGER',
    'Stage Attempt ID': 'INTEGER',
    'Task Info': 'STRUCT("Task ID" INT8, "Index" INT4, "Attempt" INT4, "Executor ID" TEXT, "Host" TEXT,
        "Launch Time" INT8, "Finish Time" INT8, "Speculative" BOOLEAN, "Failed" BOOLEAN)',
    'Task Metrics': 'STRUCT("Executor Run Time" INT8, "Executor CPU Time" INT8, "JVM GC Time" INT8,
        "Input Metrics" STRUCT("Bytes Read" INT8, "Records Read" INT8),
        "Output Metrics" STRUCT("Bytes Written" INT8, "Records Written" INT8),
        "Shuffle Read Metrics" STRUCT("Fetch Wait Time" INT8, "Local Bytes Read" INT8, "Remote Bytes Read" INT8),
        "Shuffle Write Metrics" STRUCT("Shuffle Bytes Written" INT8),
        "Memory Bytes Spilled" INT8, "Disk Bytes Spilled" INT8)'
})
WHERE "Event" = 'SparkListenerTaskEnd';
