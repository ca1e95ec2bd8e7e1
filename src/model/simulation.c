/*
 * The log does not say why the driver submitted a stage when it did. So each stage, each executor's coming and going,
 * and the run's end are cued: they follow all the stages that had ended before them, after the delay that they had.
 */
#include "model/simulation.h"

#include "model/slots.h"

#include <math.h>

enum {
    /* Work that is spread is cut finely, so that it also fills slots that come free while it runs. */
    MOST_WAVES = 8,
    MOST_PIECES = 1000000,
};

typedef enum {
    STAGE_ENDS,
    SLOTS_CHANGE,
    STAGE_IS_SUBMITTED,
    RUN_ENDS,
} event_kind;

typedef struct {
    double at;
    event_kind kind;
    int32_t subject; /* a stage's position, or a number of slots */
} event;

typedef struct {
    event event; /* `at` is the delay */
    guint stages_before;
} cue;

typedef struct {
    size_t tasks;
    size_t launched;
    double ends_at; /* of the tasks that have been launched */
    bool ended;
    double scale;    /* of the logged durations */
    double piece_ms; /* replaces them, if it is not negative */
} stage_state;

typedef struct {
    const sw_workload *workload;
    stage_state *stages;
    guint *by_end; /* positions of stages, in the order that they really ended */
    guint stages_done;
    GArray *cues;
    guint cues_given;
    GSequence *agenda;  /* of event, earliest first */
    GQueue waiting;     /* of stage_state with tasks to launch, first in first out as in Spark */
    double size;        /* of the cluster, against the real one */
    int64_t real_slots; /* what the real one had at this point */
    int64_t slots;
    int64_t usable_slots; /* more than there are tasks, or than the cluster ever has, make no difference */
    sw_slots pool;
    double now;
    double slot_ms;
} scheduler;

static const sw_replayed_stage *stage_at(const sw_workload *workload, size_t position)
{
    return &g_array_index(workload->stages, sw_replayed_stage, position);
}

static int by_time(const void *left, const void *right, void *unused)
{
    (void)unused;
    const event *a = left;
    const event *b = right;
    return (a->at > b->at) - (a->at < b->at);
}

static void schedule(scheduler *self, event next)
{
    g_sequence_insert_sorted(self->agenda, g_memdup2(&next, sizeof next), by_time, NULL);
}

static const event *next_event(const scheduler *self)
{
    return g_sequence_is_empty(self->agenda) ? NULL : g_sequence_get(g_sequence_get_begin_iter(self->agenda));
}

static int by_completion(const void *left, const void *right, void *workload)
{
    const guint *a = left;
    const guint *b = right;
    int order = sw_order(stage_at(workload, *a)->completed_at, stage_at(workload, *b)->completed_at);
    return order ? order : sw_order(*a, *b);
}

/* Counts the stages that ended before `at`, and among those that ended just then, the ones before `position`. */
static guint count_ended(const scheduler *self, int64_t at, guint position)
{
    guint low = 0;
    guint high = self->workload->stages->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        int64_t end = stage_at(self->workload, self->by_end[middle])->completed_at;
        if (end < at || (end == at && self->by_end[middle] < position))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_cue(scheduler *self, int64_t at, event_kind kind, int64_t subject)
{
    guint before = count_ended(self, at, kind == STAGE_IS_SUBMITTED ? (guint)subject : G_MAXUINT);
    int64_t after =
        before ? stage_at(self->workload, self->by_end[before - 1])->completed_at : self->workload->started_at;
    cue next = {{(double)MAX(at - after, 0), kind, (int32_t)MIN(subject, INT32_MAX)}, before};
    g_array_append_val(self->cues, next);
}

static int by_stages_before(const void *left, const void *right)
{
    return sw_order(((const cue *)left)->stages_before, ((const cue *)right)->stages_before);
}

static void plan_cues(scheduler *self)
{
    const sw_workload *workload = self->workload;
    for (guint i = 0; i < workload->stages->len; i++)
        self->by_end[i] = i;
    qsort_r(self->by_end, workload->stages->len, sizeof(guint), by_completion, (void *)workload);

    for (guint i = 0; i < workload->stages->len; i++)
        add_cue(self, stage_at(workload, i)->submitted_at, STAGE_IS_SUBMITTED, i);
    const GArray *changes = workload->capacity.changes;
    for (guint i = 0; i < changes->len; i++) {
        const sw_capacity_change *change = &g_array_index(changes, sw_capacity_change, i);
        add_cue(self, change->at, SLOTS_CHANGE, change->slots);
    }
    add_cue(self, workload->ended_at, RUN_ENDS, 0);
    g_array_sort(self->cues, by_stages_before);
}

static stage_state plan_stage(const sw_workload *workload, const sw_scenario *scenario, guint position)
{
    const sw_replayed_stage *stage = stage_at(workload, position);
    sw_stage_change change = scenario->changes ? scenario->changes[position] : (sw_stage_change){1, false};
    /* Spark stamps a task's end after it has given the slot away, so very short tasks overlap in the log. */
    double room_ms = (double)(stage->completed_at - stage->submitted_at) * (double)workload->capacity.peak_slots;
    double scale = change.work_kept * MIN(1, room_ms / (double)MAX(stage->task_ms, 1));
    if (!change.spread)
        return (stage_state){.tasks = stage->task_count, .scale = scale, .piece_ms = -1};
    size_t slots = (size_t)workload->capacity.peak_slots;
    size_t pieces = slots * CLAMP(MOST_PIECES / slots / workload->stages->len, 1, MOST_WAVES);
    return (stage_state){.tasks = pieces, .piece_ms = SW_IMBALANCE * scale * (double)stage->task_ms / (double)pieces};
}

static void give_cues(scheduler *self)
{
    while (self->stages_done < self->workload->stages->len && self->stages[self->by_end[self->stages_done]].ended)
        self->stages_done++;
    for (; self->cues_given < self->cues->len; self->cues_given++) {
        cue next = g_array_index(self->cues, cue, self->cues_given);
        if (next.stages_before > self->stages_done)
            break;
        next.event.at += self->now;
        schedule(self, next.event);
    }
}

static void set_slots(scheduler *self, int64_t slots)
{
    self->slots = MAX(slots, 0);
    sw_slots_resize(&self->pool, (size_t)MIN(self->slots, self->usable_slots));
}

/* Launches the tasks of the first waiting stage that get a slot before the next event. True if that is all of them. */
static bool launch_tasks(scheduler *self)
{
    stage_state *state = self->waiting.head->data;
    size_t position = (size_t)(state - self->stages);
    const int32_t *durations = stage_at(self->workload, position)->durations;
    double until = next_event(self) ? next_event(self)->at : INFINITY;
    for (; state->launched < state->tasks; state->launched++) {
        double start = sw_slots_free_at(&self->pool);
        if (start >= until)
            return false;
        double duration = state->piece_ms < 0 ? state->scale * durations[state->launched] : state->piece_ms;
        double end = MAX(start, self->now) + duration;
        sw_slots_take(&self->pool, end);
        state->ends_at = MAX(state->ends_at, end);
    }
    schedule(self, (event){state->ends_at, STAGE_ENDS, (int32_t)position});
    return true;
}

static void run_to_end(scheduler *self)
{
    give_cues(self);
    while (next_event(self)) {
        event next = *next_event(self);
        g_sequence_remove(g_sequence_get_begin_iter(self->agenda));
        self->slot_ms += (next.at - self->now) * (double)self->slots;
        self->now = next.at;
        switch (next.kind) {
        case STAGE_ENDS:
            self->stages[next.subject].ended = true;
            give_cues(self);
            break;
        case SLOTS_CHANGE:
            self->real_slots += next.subject;
            set_slots(self, (int64_t)ceil(self->size * (double)self->real_slots - 1e-6));
            break;
        case STAGE_IS_SUBMITTED:
            g_queue_push_tail(&self->waiting, &self->stages[next.subject]);
            break;
        case RUN_ENDS:
            return;
        }
        /* The replay can lose an executor that the real stage no longer needed; Spark would ask for another. */
        if (!next_event(self) && self->slots == 0)
            set_slots(self, self->workload->capacity.slots_per_executor);
        while (self->waiting.head && launch_tasks(self))
            g_queue_pop_head(&self->waiting);
    }
}

sw_outcome sw_simulate(const sw_workload *workload, const sw_scenario *scenario)
{
    g_autofree stage_state *stages = g_new0(stage_state, workload->stages->len + 1);
    g_autofree guint *by_end = g_new(guint, workload->stages->len + 1);
    g_autoptr(GArray) cues = g_array_new(FALSE, FALSE, sizeof(cue));
    g_autoptr(GSequence) agenda = g_sequence_new(g_free);
    scheduler self = {workload, stages, by_end, .cues = cues, .agenda = agenda, .waiting = G_QUEUE_INIT};
    int64_t peak_slots = scenario->peak_slots ? scenario->peak_slots : workload->capacity.peak_slots;
    self.size = (double)peak_slots / (double)workload->capacity.peak_slots;
    int64_t tasks = 0;
    for (guint i = 0; i < workload->stages->len; i++) {
        stages[i] = plan_stage(workload, scenario, i);
        tasks += (int64_t)stages[i].tasks;
    }
    self.usable_slots = MIN(tasks, peak_slots);
    sw_slots_init(&self.pool, (size_t)self.usable_slots);
    plan_cues(&self);
    run_to_end(&self);
    g_queue_clear(&self.waiting);
    sw_slots_clear(&self.pool);

    double kept = MAX(0, 1 - (double)scenario->driver_ms_saved / MAX(self.now, 1));
    return (sw_outcome){llround(self.now * kept),
                        llround(self.slot_ms * kept * (double)workload->capacity.cores_per_slot)};
}
