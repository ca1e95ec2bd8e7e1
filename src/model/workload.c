/* Loads what the simulation replays. */
#include "model/simulation.h"

#include "base/sort.h"

#define QUERIES "src/model/workload.sql"

typedef struct {
    int32_t delay_ms; /* from the stage's submission to its launch */
    int32_t duration_ms;
    int32_t index;
} attempt;

typedef struct {
    int64_t key[2]; /* the stage's id and attempt */
    sw_replayed_stage stage;
    bool has_retries;
    GArray *attempts;
} loading_stage;

static void loading_stage_free(void *pointer)
{
    loading_stage *self = pointer;
    g_array_unref(self->attempts);
    g_free(self);
}

static guint key_hash(const void *key)
{
    const int64_t *pair = key;
    return (guint)pair[0] * 31U + (guint)pair[1];
}

static gboolean key_equal(const void *left, const void *right)
{
    return memcmp(left, right, 2 * sizeof(int64_t)) == 0;
}

static sw_status read_stages(sw_store *store, int64_t run, const sw_workload *workload, GPtrArray *stages,
                             int64_t *peak_running, sw_error *error)
{
    g_autoptr(sqlite3_stmt) query = NULL;
    SW_TRY(sw_sql_prepare(store, QUERIES, "stages", &query, error));
    sw_sql_bind_int(query, ":run", run);
    int64_t busy_until = 0;
    int64_t first_launch = 0;
    while (sw_sql_next(query, error)) {
        /* On an idle cluster, the delay before the first launch is the driver's own and no wait for a slot. */
        int64_t submitted_at = sw_sql_int(query, 2);
        if (submitted_at >= busy_until)
            first_launch = sw_sql_int(query, 6);
        busy_until = MAX(busy_until, sw_sql_int(query, 3));
        submitted_at = MAX(submitted_at, MIN(first_launch, sw_sql_int(query, 6)));

        loading_stage *next = g_new0(loading_stage, 1);
        next->key[0] = next->stage.stage_id = sw_sql_int(query, 0);
        next->key[1] = sw_sql_int(query, 1);
        next->stage.submitted_at = CLAMP(submitted_at, workload->started_at, workload->ended_at);
        next->stage.completed_at = CLAMP(sw_sql_int(query, 3), next->stage.submitted_at, workload->ended_at);
        *peak_running = MAX(*peak_running, sw_sql_int(query, 4));
        next->has_retries = sw_sql_int(query, 5) > 0;
        next->attempts = g_array_new(FALSE, FALSE, sizeof(attempt));
        g_ptr_array_add(stages, next);
    }
    return error->status;
}

static sw_status read_tasks(sw_store *store, int64_t run, const GPtrArray *stages, sw_error *error)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(key_hash, key_equal);
    for (guint i = 0; i < stages->len; i++)
        g_hash_table_add(by_key, g_ptr_array_index(stages, i));

    g_autoptr(sqlite3_stmt) query = NULL;
    SW_TRY(sw_sql_prepare(store, QUERIES, "tasks", &query, error));
    sw_sql_bind_int(query, ":run", run);
    loading_stage *owner = NULL;
    while (sw_sql_next(query, error)) {
        int64_t key[] = {sqlite3_column_int64(query, 0), sqlite3_column_int64(query, 1)};
        if (!owner || !key_equal(owner, key))
            owner = g_hash_table_lookup(by_key, key);
        if (!owner)
            continue;
        int64_t start = sqlite3_column_int64(query, 2);
        int64_t duration = sqlite3_column_int64(query, 3);
        start = CLAMP(start, owner->stage.submitted_at, owner->stage.completed_at);
        /* Nothing waits for a task that outlives its stage. */
        duration = CLAMP(duration, 0, MIN(owner->stage.completed_at - start, INT32_MAX));
        attempt next = {(int32_t)MIN(start - owner->stage.submitted_at, INT32_MAX), (int32_t)duration,
                        owner->has_retries ? sqlite3_column_int(query, 4) : 0};
        g_array_append_val(owner->attempts, next);
    }
    return error->status;
}

static GArray *in_launch_order(const GArray *attempts)
{
    g_autofree int64_t *keys = g_new(int64_t, attempts->len);
    for (guint i = 0; i < attempts->len; i++)
        keys[i] = (int64_t)g_array_index(attempts, attempt, i).delay_ms * attempts->len + i;
    sw_sort_numbers(keys, attempts->len);
    GArray *sorted = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(attempt)), attempts->len);
    for (guint i = 0; i < attempts->len; i++)
        g_array_index(sorted, attempt, i) = g_array_index(attempts, attempt, keys[i] % attempts->len);
    return sorted;
}

/* A retry cannot start before the attempt that failed has ended, so the two become one longer task. */
static void chain_retries(GArray *attempts)
{
    g_autoptr(GHashTable) first_by_index = g_hash_table_new(g_int_hash, g_int_equal);
    guint kept = 0;
    for (guint i = 0; i < attempts->len; i++) {
        attempt next = g_array_index(attempts, attempt, i);
        attempt *first = g_hash_table_lookup(first_by_index, &next.index);
        if (first) {
            first->duration_ms = (int32_t)MIN((int64_t)first->duration_ms + next.duration_ms, INT32_MAX);
        } else {
            first = &g_array_index(attempts, attempt, kept++);
            *first = next;
            g_hash_table_insert(first_by_index, &first->index, first);
        }
    }
    g_array_set_size(attempts, kept);
}

static void add_stage(sw_workload *workload, loading_stage *loaded)
{
    g_autoptr(GArray) attempts = in_launch_order(loaded->attempts);
    if (loaded->has_retries)
        chain_retries(attempts);
    sw_replayed_stage *stage = &loaded->stage;
    stage->task_count = attempts->len;
    guint offset = workload->durations->len;
    g_array_set_size(workload->durations, offset + attempts->len);
    for (guint i = 0; i < attempts->len; i++) {
        int32_t duration = g_array_index(attempts, attempt, i).duration_ms;
        g_array_index(workload->durations, int32_t, offset + i) = duration;
        stage->task_ms += duration;
    }
    if (stage->task_count > 0)
        g_array_append_val(workload->stages, *stage);
}

sw_status sw_workload_read(sw_store *store, int64_t run, sw_workload *workload, sw_error *error)
{
    *workload = (sw_workload){.stages = g_array_new(FALSE, FALSE, sizeof(sw_replayed_stage)),
                              .durations = g_array_new(FALSE, FALSE, sizeof(int32_t))};
    g_autoptr(sqlite3_stmt) query = NULL;
    SW_TRY(sw_sql_prepare(store, QUERIES, "run", &query, error));
    sw_sql_bind_int(query, ":run", run);
    if (!sw_sql_next(query, error))
        return error->status;
    workload->started_at = sw_time_or(sw_sql_int(query, 0), 0);
    workload->ended_at = MAX(workload->started_at, sw_time_or(sw_sql_int(query, 1), 0));
    SW_TRY(sw_capacity_read(store, run, workload->started_at, &workload->capacity, error));

    g_autoptr(GPtrArray) stages = g_ptr_array_new_with_free_func(loading_stage_free);
    int64_t peak_running = 1;
    SW_TRY(read_stages(store, run, workload, stages, &peak_running, error));
    SW_TRY(read_tasks(store, run, stages, error));
    if (workload->capacity.peak_slots == 0) {
        sw_capacity_change seen = {workload->started_at, peak_running};
        g_array_append_val(workload->capacity.changes, seen);
        workload->capacity.peak_slots = peak_running;
    }

    for (guint i = 0; i < stages->len; i++)
        add_stage(workload, g_ptr_array_index(stages, i));
    size_t offset = 0;
    for (guint i = 0; i < workload->stages->len; i++) {
        sw_replayed_stage *stage = &g_array_index(workload->stages, sw_replayed_stage, i);
        stage->durations = &g_array_index(workload->durations, int32_t, offset);
        offset += stage->task_count;
    }
    return SW_OK;
}

void sw_workload_clear(sw_workload *workload)
{
    sw_capacity_clear(&workload->capacity);
    g_clear_pointer(&workload->stages, g_array_unref);
    g_clear_pointer(&workload->durations, g_array_unref);
}
