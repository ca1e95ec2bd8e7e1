#include "model/capacity.h"

enum {
    MOST_CORES = 4096
};

static int by_time(const void *left, const void *right)
{
    const sw_capacity_change *a = left;
    const sw_capacity_change *b = right;
    return a->at != b->at ? sw_order(a->at, b->at) : sw_order(a->slots, b->slots);
}

sw_capacity sw_capacity_of(const GArray *executors, const char *task_cpus, int64_t started_at)
{
    int64_t cpus = task_cpus ? g_ascii_strtoll(task_cpus, NULL, 10) : 1;
    sw_capacity capacity = {g_array_new(FALSE, FALSE, sizeof(sw_capacity_change)), 1, CLAMP(cpus, 1, MOST_CORES), 0};
    for (guint i = 0; i < executors->len; i++) {
        const sw_capacity_executor *executor = &g_array_index(executors, sw_capacity_executor, i);
        if (executor->cores <= 0)
            continue;
        int64_t slots = CLAMP(executor->cores / capacity.cores_per_slot, 1, MOST_CORES);
        capacity.slots_per_executor = MAX(capacity.slots_per_executor, slots);
        sw_capacity_change added = {sw_time_or(executor->added_at, started_at), slots};
        sw_capacity_change removed = {sw_time_or(executor->removed_at, -1), -slots};
        g_array_append_val(capacity.changes, added);
        if (removed.at >= added.at)
            g_array_append_val(capacity.changes, removed);
    }

    g_array_sort(capacity.changes, by_time);
    int64_t slots = 0;
    for (guint i = 0; i < capacity.changes->len; i++) {
        slots += g_array_index(capacity.changes, sw_capacity_change, i).slots;
        capacity.peak_slots = MAX(capacity.peak_slots, slots);
    }
    return capacity;
}

sw_status sw_capacity_read(sw_store *store, int64_t run, int64_t started_at, sw_capacity *capacity, sw_error *error)
{
    *capacity = (sw_capacity){0};
    sqlite3_stmt *query = NULL;
    SW_TRY(sw_sql_reuse(store, "src/model/capacity.sql", NULL, &query, error));
    sw_sql_bind_int(query, ":run", run);
    g_autoptr(GArray) executors = g_array_new(FALSE, FALSE, sizeof(sw_capacity_executor));
    g_autofree char *task_cpus = NULL;
    while (sw_sql_next(query, error)) {
        sw_capacity_executor executor = {sw_sql_int(query, 0), sw_sql_int(query, 1), sw_sql_int(query, 2)};
        g_array_append_val(executors, executor);
        task_cpus = task_cpus ? task_cpus : g_strdup(sw_sql_text(query, 3));
    }
    *capacity = sw_capacity_of(executors, task_cpus, started_at);
    return error->status;
}

void sw_capacity_clear(sw_capacity *capacity)
{
    g_clear_pointer(&capacity->changes, g_array_unref);
}
