/* Replays a run's tasks through a model of Spark's scheduler. docs/post-mortems.md states the model. */
#ifndef SW_MODEL_SIMULATION_H
#define SW_MODEL_SIMULATION_H

#include "model/capacity.h"

typedef struct {
    int64_t stage_id;
    int64_t submitted_at;
    int64_t completed_at;
    int64_t task_ms;
    const int32_t *durations; /* in the order of launch; a task's retries are added to it */
    size_t task_count;
} sw_replayed_stage;

/* What is replayed. */
typedef struct {
    int64_t started_at;
    int64_t ended_at;
    sw_capacity capacity;
    GArray *stages; /* of sw_replayed_stage, one for each attempt, in the order of submission */
    GArray *durations;
} sw_workload;

/* A run whose tasks were pruned has no stages. Clear the workload in either case. */
sw_status sw_workload_read(sw_store *store, int64_t run, sw_workload *workload, sw_error *error);
void sw_workload_clear(sw_workload *workload);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sw_workload, sw_workload_clear)

/* A cause taken out of one stage. */
typedef struct {
    double work_kept; /* 1 if the tasks do as much as before */
    bool spread;      /* the work is split evenly over the slots */
} sw_stage_change;

/* All zero is the run as it was. */
typedef struct {
    int64_t peak_slots;             /* the cluster is scaled to this, and grows and shrinks when the real one did */
    const sw_stage_change *changes; /* one for each of the workload's stages */
    int64_t driver_ms_saved;
} sw_scenario;

typedef struct {
    int64_t duration_ms;
    int64_t core_ms;
} sw_outcome;

sw_outcome sw_simulate(const sw_workload *workload, const sw_scenario *scenario);

#endif
