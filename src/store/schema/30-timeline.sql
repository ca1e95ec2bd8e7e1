-- Where a run's wall-clock time went, from src/model/timeline.c. The parts add up to the run.
CREATE TABLE timeline (
    run INTEGER PRIMARY KEY,
    session TEXT NOT NULL,             -- batch, interactive or streaming
    duration_ms INTEGER NOT NULL,
    active_ms INTEGER NOT NULL,        -- what a finding's share is taken of: the run, less most of its idle part
    startup_ms INTEGER, waiting_ms INTEGER, driver_ms INTEGER, stages_ms INTEGER, commit_ms INTEGER, idle_ms INTEGER
);

-- Each stage attempt that ran a task.
CREATE TABLE stage_time (
    run INTEGER NOT NULL, stage_id INTEGER NOT NULL, stage_attempt INTEGER NOT NULL,
    wall_ms INTEGER NOT NULL,          -- its share of stages_ms, where stages that overlap split the time by their work
    path_ms INTEGER NOT NULL,          -- its share of stages_ms, where the time goes to the stage that ends last
    even_ms INTEGER,                   -- what it would take alone, with its work spread over every slot
    slots REAL,                        -- the tasks that the cluster could run at once, on average, while it ran
    PRIMARY KEY (run, stage_id, stage_attempt)
) WITHOUT ROWID;

-- Stretches of a second or more in which no stage ran.
CREATE TABLE pause (
    run INTEGER NOT NULL, started_at INTEGER NOT NULL, duration_ms INTEGER NOT NULL,
    part TEXT NOT NULL,                -- startup, waiting, driver, commit or idle
    execution_id INTEGER,              -- the outermost query that was open
    job_before INTEGER, job_after INTEGER,
    PRIMARY KEY (run, started_at)
) WITHOUT ROWID;
