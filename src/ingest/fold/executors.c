#include "base/sort.h"
#include "ingest/fold/state.h"

sw_executor *sw_executor_of(sw_fold *fold, const sw_event *event)
{
    const sw_token *token = event->fields[F_EXECUTOR_ID];
    if (fold->last_executor && sw_token_equals(token, fold->last_executor->id))
        return fold->last_executor;
    const char *id = sw_token_is_text(token) ? sw_token_text(token, fold->scratch) : "unknown";
    if (strcmp(id, "<driver>") == 0 || strcmp(id, "localhost") == 0) /* Spark 1 */
        id = "driver";
    sw_executor *executor = g_hash_table_lookup(fold->executors, id);
    if (!executor) {
        executor = g_new0(sw_executor, 1);
        sw_executor_row *row = &executor->row;
        sw_row_clear(sw_executor_table(), row);
        executor->id = g_string_chunk_insert(fold->texts, id);
        row->executor_id = g_string_chunk_insert(fold->texts, sw_redact(sw_rows_redactor(fold->rows), id));
        row->tasks = row->tasks_failed = row->task_ms = row->run_time_ms = row->gc_ms = 0;
        g_hash_table_insert(fold->executors, executor->id, executor);
    }
    return fold->last_executor = executor;
}

void sw_on_executor_added(sw_fold *fold, const sw_event *event)
{
    sw_executor *executor = sw_executor_of(fold, event);
    executor->announced = true;
    executor->row.added_at = sw_event_time(event, F_TIME);
    executor->row.host = sw_event_text(event, F_HOST, fold->texts);
    executor->row.cores = MIN(sw_event_amount(event, F_CORES), UINT16_MAX);
    sw_fold_saw_time(fold, executor->row.added_at);
}

void sw_on_executor_removed(sw_fold *fold, const sw_event *event)
{
    /* The cluster manager may report one loss again, with less to say. */
    sw_executor_row *row = &sw_executor_of(fold, event)->row;
    if (row->removed_at != SW_UNKNOWN)
        return;
    row->removed_at = sw_event_time(event, F_TIME);
    row->removed_reason = sw_event_text(event, F_ERROR, fold->texts);
    sw_fold_saw_time(fold, row->removed_at);
}

void sw_on_block_manager_added(sw_fold *fold, const sw_event *event)
{
    sw_executor_row *row = &sw_executor_of(fold, event)->row;
    row->storage_memory_bytes = sw_event_amount(event, F_STORAGE_MEMORY);
    if (row->added_at == SW_UNKNOWN)
        row->added_at = sw_event_time(event, F_TIME);
}

/* Zero means that the executor did not sample it. */
static void raise_peak(int64_t *peak, int64_t value)
{
    if (value > 0)
        sw_raise(peak, value);
}

static void raise_peaks(sw_executor_row *row, const sw_event *event)
{
    raise_peak(&row->peak_heap_bytes, sw_event_amount(event, F_PEAK_HEAP));
    raise_peak(&row->peak_off_heap_bytes, sw_event_amount(event, F_PEAK_OFF_HEAP));
    raise_peak(&row->peak_execution_bytes, sw_event_amount(event, F_PEAK_EXECUTION));
    raise_peak(&row->peak_storage_bytes, sw_event_amount(event, F_PEAK_STORAGE));
    raise_peak(&row->peak_rss_bytes, sw_event_amount(event, F_PEAK_JVM_RSS) +
                                         sw_event_amount(event, F_PEAK_PYTHON_RSS) +
                                         sw_event_amount(event, F_PEAK_OTHER_RSS));
}

void sw_on_executor_peaks(sw_fold *fold, const sw_event *event)
{
    raise_peaks(&sw_executor_of(fold, event)->row, event);
}

void sw_executor_add_task(sw_fold *fold, sw_executor *executor, const sw_event *event, const sw_task_row *task)
{
    sw_executor_row *row = &executor->row;
    if (!row->host)
        row->host = sw_event_text(event, F_HOST, fold->texts);
    row->tasks++;
    row->tasks_failed += task->failure && !sw_task_was_killed(task);
    sw_add(&row->task_ms, task->duration_ms);
    sw_add(&row->run_time_ms, task->run_time_ms);
    sw_add(&row->gc_ms, task->gc_ms);
    sw_add(&executor->cpu_ns, sw_event_amount(event, F_CPU_TIME));
    sw_lower(&row->first_task_at, task->started_at);
    if (task->started_at != SW_UNKNOWN)
        sw_raise(&row->last_task_at, task->started_at + task->duration_ms);
    raise_peaks(row, event);
}

/* Spark 1 does not announce the executor of a local run. */
static int64_t local_cores(const char *master)
{
    if (g_strcmp0(master, "local") == 0)
        return 1;
    if (!master || !g_str_has_prefix(master, "local["))
        return SW_UNKNOWN;
    const char *count = master + strlen("local[");
    return MIN(sw_number_from_text(count, strspn(count, "0123456789")), UINT16_MAX);
}

/* A change in the number of cores is packed below its time, so that one sort puts them in order. */
enum {
    CHANGE_BITS = 17,
    NO_CHANGE = 1 << (CHANGE_BITS - 1)
};

static int64_t peak_cores(GArray *changes)
{
    int64_t *packed = (int64_t *)(void *)changes->data;
    sw_sort_numbers(packed, changes->len);
    int64_t cores = 0, peak = SW_UNKNOWN;
    for (guint i = 0; i < changes->len; i++) {
        cores += (packed[i] & ((1 << CHANGE_BITS) - 1)) - NO_CHANGE;
        sw_raise(&peak, cores);
    }
    return peak;
}

void sw_executors_finish(sw_fold *fold)
{
    sw_run_row *run = &fold->run;
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_autoptr(GList) ids = g_list_sort(g_hash_table_get_keys(fold->executors), (GCompareFunc)strcmp);
    for (GList *id = ids; id; id = id->next) {
        sw_executor *executor = g_hash_table_lookup(fold->executors, id->data);
        sw_executor_row *row = &executor->row;
        if (!executor->announced && row->tasks == 0)
            continue;
        if (!executor->announced)
            row->cores = local_cores(run->master);
        sw_lower(&row->added_at, row->first_task_at);
        row->cpu_ms = executor->cpu_ns / 1000000;
        sw_rows_add(fold->rows, sw_executor_table(), row);
        sw_timeline_add_executor(fold->timeline, row);
        run->executors++;
        int64_t until = row->removed_at == SW_UNKNOWN ? run->ended_at : MIN(row->removed_at, run->ended_at);
        if (row->cores == SW_UNKNOWN || row->added_at == SW_UNKNOWN || until <= row->added_at)
            continue;
        sw_add(&run->core_ms, row->cores * (until - row->added_at));
        int64_t pair[] = {row->added_at << CHANGE_BITS | (NO_CHANGE + row->cores),
                          until << CHANGE_BITS | (NO_CHANGE - row->cores)};
        g_array_append_vals(changes, pair, 2);
    }
    run->peak_cores = peak_cores(changes);
    if (changes->len == 0 && run->executors > 0)
        run->core_ms = SW_UNKNOWN;
}
