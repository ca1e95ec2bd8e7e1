#include "model/timeline.h"

#include "model/capacity.h"
#include "model/session.h"

#include <math.h>

enum {
    SHORTEST_PAUSE_MS = 1000,
    /* The log does not mark where the session, the catalog and the first plan are ready and the user's code begins. */
    BATCH_STARTUP_MS = 20000,
    SHELL_STARTUP_MS = 5000,
    /* spark.scheduler.maxRegisteredResourcesWaitingTime, by default */
    WAIT_FOR_EXECUTORS_MS = 30000,
    /* Seconds of work in a long session are not worth a finding, so this much counts even if it was idle. */
    LEAST_ACTIVE_MS = 60000,
};

typedef enum {
    PART_STARTUP,
    PART_WAITING, /* a job is open and there is no executor */
    PART_DRIVER,
    PART_STAGES,
    PART_COMMIT, /* a write's last stage has ended and its query has not */
    PART_IDLE,   /* a shell, a server or a stream has nothing to do */
    PART_COUNT,
} time_part;

typedef enum {
    SPAN_STAGE,
    SPAN_JOB,
    SPAN_QUERY,
    SPAN_KINDS,
} span_kind;

typedef struct {
    span_kind kind;
    int64_t id;
    int64_t attempt;
    int64_t start;
    int64_t end;
    int64_t written_at; /* a query's: when the last stage that wrote rows ended */
    int64_t task_ms;
    double load; /* a stage's: the tasks that it ran at once, on average */
    double wall_ms;
    double slot_ms;
    int64_t served_ms; /* of its span, the time that counts as PART_STAGES */
    int64_t path_ms;
} span;

/* The start or the end of a span, or a change of capacity if there is no span. */
typedef struct {
    int64_t at;
    span *span;
    int64_t change;
} moment;

struct sw_timeline {
    GArray *spans;
    GArray *executors;
    sw_session by_jobs;
};

typedef struct {
    int64_t start;
    int64_t end;
    sw_session session;
    sw_capacity capacity;
    GArray *spans;
    GArray *pauses; /* of sw_pause_row; the last one may still grow, and the others are long enough to keep */
    int64_t parts[PART_COUNT];

    int64_t slots;
    int64_t startup_until;
    span *last_to_end[SPAN_KINDS]; /* among those that have started */
    int64_t open_stages;
    double load;
    /* Running integrals over time, so that a stage's share is the difference between its end and its start. */
    double ms_per_load;
    double slot_ms;
    guint pauses_with_next_job;
} sweep;

sw_timeline *sw_timeline_new(void)
{
    sw_timeline *timeline = g_new0(sw_timeline, 1);
    timeline->spans = g_array_new(FALSE, FALSE, sizeof(span));
    timeline->executors = g_array_new(FALSE, FALSE, sizeof(sw_capacity_executor));
    return timeline;
}

void sw_timeline_free(sw_timeline *timeline)
{
    g_array_unref(timeline->spans);
    g_array_unref(timeline->executors);
    g_free(timeline);
}

static void add_span(sw_timeline *timeline, span added)
{
    if (added.start != SW_UNKNOWN)
        g_array_append_val(timeline->spans, added);
}

void sw_timeline_add_stage(sw_timeline *timeline, const sw_stage_row *stage)
{
    int64_t end = MIN(stage->last_task_at, sw_time_or(stage->completed_at, INT64_MAX));
    add_span(timeline, (span){SPAN_STAGE, stage->stage_id, stage->stage_attempt, stage->first_task_at, end,
                              .task_ms = stage->task_ms});
}

void sw_timeline_add_job(sw_timeline *timeline, const sw_job_row *job)
{
    sw_session session = sw_session_of_job(job);
    timeline->by_jobs = MAX(timeline->by_jobs, session);
    add_span(timeline, (span){SPAN_JOB, job->job_id, .start = job->started_at, .end = job->ended_at});
}

void sw_timeline_add_query(sw_timeline *timeline, const sw_execution_row *query, int64_t written_at)
{
    add_span(timeline, (span){SPAN_QUERY, query->execution_id, .start = query->started_at, .end = query->ended_at,
                              .written_at = sw_time_or(written_at, INT64_MAX)});
}

void sw_timeline_add_executor(sw_timeline *timeline, const sw_executor_row *executor)
{
    sw_capacity_executor added = {executor->added_at, executor->removed_at, executor->cores};
    g_array_append_val(timeline->executors, added);
}

/* As the store and JSON spell it. */
static const char *part_name(time_part part)
{
    static const char *const names[] = {"startup", "waiting", "driver", "stages", "commit", "idle"};
    return names[part];
}

static span *open_span(const sweep *self, span_kind kind, int64_t now)
{
    span *last = self->last_to_end[kind];
    return last && last->end > now ? last : NULL;
}

static time_part part_at(const sweep *self, int64_t now)
{
    const span *query = open_span(self, SPAN_QUERY, now);
    bool job_open = open_span(self, SPAN_JOB, now) != NULL;
    bool no_executor = self->capacity.changes->len > 0 && self->slots <= 0;
    if (no_executor && job_open)
        return PART_WAITING;
    if (self->open_stages > 0)
        return PART_STAGES;
    if (!self->last_to_end[SPAN_STAGE] && now < self->startup_until)
        return PART_STARTUP;
    if (query && !job_open && now >= query->written_at)
        return PART_COMMIT;
    return query || job_open || self->session == SW_SESSION_BATCH ? PART_DRIVER : PART_IDLE;
}

static void note_pause(sweep *self, time_part part, int64_t from, int64_t to)
{
    const span *query = open_span(self, SPAN_QUERY, from);
    const span *job = self->last_to_end[SPAN_JOB];
    sw_pause_row next = {
        from, to - from, part_name(part), query ? query->id : SW_UNKNOWN, job ? job->id : SW_UNKNOWN, SW_UNKNOWN};
    if (open_span(self, SPAN_JOB, from))
        next.job_after = next.job_before;
    sw_pause_row *last = self->pauses->len ? &g_array_index(self->pauses, sw_pause_row, self->pauses->len - 1) : NULL;
    if (last && last->started_at + last->duration_ms == from && last->part == next.part &&
        last->execution_id == next.execution_id && last->job_before == next.job_before &&
        last->job_after == next.job_after) {
        last->duration_ms += next.duration_ms;
    } else if (last && last->duration_ms < SHORTEST_PAUSE_MS) {
        *last = next;
        self->pauses_with_next_job = MIN(self->pauses_with_next_job, self->pauses->len - 1);
    } else {
        g_array_append_val(self->pauses, next);
    }
}

static void pass_time(sweep *self, int64_t from, int64_t to)
{
    if (to <= from)
        return;
    time_part part = part_at(self, from);
    self->parts[part] += to - from;
    if (part != PART_STAGES) {
        note_pause(self, part, from, to);
        return;
    }
    self->last_to_end[SPAN_STAGE]->path_ms += to - from;
    self->ms_per_load += (double)(to - from) / MAX(self->load, 1e-9);
    self->slot_ms += (double)(to - from) * (double)self->slots;
}

static void cross_stage(sweep *self, span *stage, int64_t change)
{
    double sign = (double)change;
    stage->wall_ms -= sign * stage->load * self->ms_per_load;
    stage->slot_ms -= sign * self->slot_ms;
    stage->served_ms -= change * self->parts[PART_STAGES];
    self->open_stages += change;
    self->load += sign * stage->load;
    if (self->open_stages == 0)
        self->load = self->ms_per_load = 0; /* so that rounding errors do not pile up */
}

static void cross(sweep *self, const moment *next)
{
    if (!next->span) {
        self->slots += next->change;
        return;
    }
    span_kind kind = next->span->kind;
    if (next->change > 0 && (!self->last_to_end[kind] || next->span->end >= self->last_to_end[kind]->end))
        self->last_to_end[kind] = next->span;
    if (kind == SPAN_STAGE)
        cross_stage(self, next->span, next->change);
    for (; kind == SPAN_JOB && next->change > 0 && self->pauses_with_next_job < self->pauses->len;
         self->pauses_with_next_job++) {
        sw_pause_row *earlier = &g_array_index(self->pauses, sw_pause_row, self->pauses_with_next_job);
        if (earlier->job_after == SW_UNKNOWN)
            earlier->job_after = next->span->id;
    }
}

static int by_time_starts_first(const void *left, const void *right)
{
    const moment *a = left;
    const moment *b = right;
    if (a->at != b->at)
        return sw_order(a->at, b->at);
    if (a->change != b->change)
        return sw_order(b->change, a->change);
    if (!a->span || !b->span)
        return sw_order(!a->span, !b->span);
    if (a->span->id != b->span->id)
        return sw_order(a->span->id, b->span->id);
    return sw_order(a->span->attempt, b->span->attempt);
}

/* The context waits for its first executors, so start-up is counted on from their arrival, unless it gave up on them.
 */
static int64_t end_of_startup(const sweep *self)
{
    bool is_shell = self->session == SW_SESSION_INTERACTIVE;
    int64_t ready = self->start;
    if (self->capacity.changes->len > 0)
        ready = MAX(ready, g_array_index(self->capacity.changes, sw_capacity_change, 0).at);
    bool gave_up = is_shell;
    for (guint i = 0; i < self->spans->len && !gave_up; i++)
        gave_up = g_array_index(self->spans, span, i).start < ready;
    if (gave_up)
        ready = MIN(ready, self->start + WAIT_FOR_EXECUTORS_MS);
    return MIN(ready + (is_shell ? SHELL_STARTUP_MS : BATCH_STARTUP_MS), self->end);
}

static void fit_spans_into_run(sweep *self)
{
    for (guint i = 0; i < self->spans->len; i++) {
        span *each = &g_array_index(self->spans, span, i);
        each->start = CLAMP(each->start, self->start, self->end);
        each->end = CLAMP(sw_time_or(each->end, self->end), each->start, self->end);
        each->load = MAX((double)each->task_ms, 1) / (double)MAX(each->end - each->start, 1);
    }
}

static void walk(sweep *self)
{
    self->startup_until = end_of_startup(self);
    g_autoptr(GArray) moments =
        g_array_sized_new(FALSE, FALSE, sizeof(moment), 2 + 2 * self->spans->len + self->capacity.changes->len);
    g_array_append_vals(moments, (moment[]){{self->startup_until, NULL, 0}, {self->end, NULL, 0}}, 2);
    for (guint i = 0; i < self->spans->len; i++) {
        span *each = &g_array_index(self->spans, span, i);
        g_array_append_vals(moments, (moment[]){{each->start, each, 1}, {each->end, each, -1}}, 2);
    }
    for (guint i = 0; i < self->capacity.changes->len; i++) {
        const sw_capacity_change *each = &g_array_index(self->capacity.changes, sw_capacity_change, i);
        moment change = {CLAMP(each->at, self->start, self->end), NULL, each->slots};
        g_array_append_val(moments, change);
    }
    g_array_sort(moments, by_time_starts_first);

    int64_t now = self->start;
    for (guint i = 0; i < moments->len; i++) {
        const moment *next = &g_array_index(moments, moment, i);
        pass_time(self, now, next->at);
        now = next->at;
        cross(self, next);
    }
}

static void add_parts(const sweep *self, sw_rows *rows)
{
    int64_t duration = self->end - self->start;
    sw_timeline_row row = {
        .session = sw_session_name(self->session),
        .duration_ms = duration,
        .active_ms = MAX(duration - self->parts[PART_IDLE], MIN(duration, LEAST_ACTIVE_MS)),
        .startup_ms = self->parts[PART_STARTUP],
        .waiting_ms = self->parts[PART_WAITING],
        .driver_ms = self->parts[PART_DRIVER],
        .stages_ms = self->parts[PART_STAGES],
        .commit_ms = self->parts[PART_COMMIT],
        .idle_ms = self->parts[PART_IDLE],
    };
    sw_rows_add(rows, sw_timeline_table(), &row);
}

static void add_stage_time(const span *stage, sw_rows *rows)
{
    double served_ms = (double)stage->served_ms;
    sw_stage_time_row row = {stage->id,      stage->attempt, llround(CLAMP(stage->wall_ms, 0, served_ms)),
                             stage->path_ms, SW_UNKNOWN,     NAN};
    if (stage->slot_ms >= 1 && stage->served_ms > 0) {
        double work_ms = stage->load * (double)(stage->end - stage->start);
        row.even_ms = llround(SW_IMBALANCE * work_ms * served_ms / stage->slot_ms);
        row.slots = round(stage->slot_ms) / served_ms;
    }
    sw_rows_add(rows, sw_stage_time_table(), &row);
}

void sw_timeline_finish(sw_timeline *timeline, const sw_run_row *run, GHashTable *settings, sw_rows *rows)
{
    g_autoptr(GArray) pauses = g_array_new(FALSE, FALSE, sizeof(sw_pause_row));
    sweep self = {.start = sw_time_or(run->started_at, sw_time_or(run->ended_at, 0)),
                  .session = sw_session_of_run(run, settings, timeline->by_jobs),
                  .spans = timeline->spans,
                  .pauses = pauses};
    self.end = MAX(self.start, sw_time_or(run->ended_at, self.start));
    self.capacity = sw_capacity_of(timeline->executors, g_hash_table_lookup(settings, "spark.task.cpus"), self.start);
    fit_spans_into_run(&self);
    walk(&self);
    sw_capacity_clear(&self.capacity);

    add_parts(&self, rows);
    for (guint i = 0; i < self.spans->len; i++)
        if (g_array_index(self.spans, span, i).kind == SPAN_STAGE)
            add_stage_time(&g_array_index(self.spans, span, i), rows);
    for (guint i = 0; i < pauses->len; i++)
        if (g_array_index(pauses, sw_pause_row, i).duration_ms >= SHORTEST_PAUSE_MS)
            sw_rows_add(rows, sw_pause_table(), &g_array_index(pauses, sw_pause_row, i));
}
