/* A stage's totals, quantiles and errors, gathered task by task. */
#include "base/sort.h"
#include "ingest/fold/state.h"

enum {
    MOST_ERROR_GROUPS = 20
};

typedef struct {
    int64_t *values;
    size_t count;
    size_t capacity;
} series;

typedef struct {
    sw_task_error_row row;
    guint cause;
} error_group;

struct sw_task_summary {
    series starts, ends;                        /* of all tasks */
    series durations, read_bytes, read_records; /* of those that succeeded */
    int64_t cpu_ns, shuffle_write_ns;
    bool has_cpu_time;
    sw_stage_executor_row first_executor;
    GHashTable *executors; /* the others, if there are any, by the executor's id, whose address is unique */
    error_group *errors;
    int error_count;
};

sw_task_summary *sw_task_summary_new(void)
{
    return g_new0(sw_task_summary, 1);
}

void sw_task_summary_free(sw_task_summary *summary)
{
    series *all[] = {&summary->starts, &summary->ends, &summary->durations, &summary->read_bytes,
                     &summary->read_records};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_free(all[i]->values);
    g_clear_pointer(&summary->executors, g_hash_table_unref);
    g_free(summary->errors);
    g_free(summary);
}

static void append(series *to, int64_t value)
{
    if (to->count == to->capacity) {
        to->capacity = to->capacity * 2 + 16;
        to->values = g_renew(int64_t, to->values, to->capacity);
    }
    to->values[to->count++] = value;
}

/* As Spark's UI takes it, from a sorted series. */
static int64_t quantile(const series *of, size_t percent)
{
    return of->count ? of->values[MIN(of->count * percent / 100, of->count - 1)] : SW_UNKNOWN;
}

static void add_totals(sw_stage_row *row, const sw_event *event, const sw_task_row *task)
{
#define ADD(column) sw_add(&row->column, task->column)
    ADD(run_time_ms);
    ADD(gc_ms);
    ADD(deserialize_ms);
    ADD(fetch_wait_ms);
    ADD(result_bytes);
    ADD(input_bytes);
    ADD(input_records);
    ADD(output_bytes);
    ADD(output_records);
    ADD(shuffle_read_bytes);
    ADD(shuffle_read_records);
    ADD(shuffle_write_bytes);
    ADD(shuffle_write_records);
    ADD(memory_spill_bytes);
    ADD(disk_spill_bytes);
#undef ADD
    sw_add(&row->task_ms, task->duration_ms);
    sw_add(&row->serialize_ms, sw_event_amount(event, F_SERIALIZE_TIME));
    sw_add(&row->shuffle_remote_bytes, sw_event_amount(event, F_SHUFFLE_REMOTE_BYTES));
    sw_raise(&row->peak_memory_bytes, task->peak_memory_bytes);
    row->tasks_speculative += task->speculative;
    row->tasks_retried += task->attempt > 0 && !task->speculative;
    if (task->memory_spill_bytes || task->disk_spill_bytes) {
        row->tasks_spilled++;
        sw_add(&row->spilled_task_ms, task->duration_ms);
    }
}

static sw_stage_executor_row *executor_of(sw_task_summary *summary, const sw_task_row *task)
{
    sw_stage_executor_row fresh = {
        .stage_id = task->stage_id, .stage_attempt = task->stage_attempt, .executor_id = task->executor_id};
    if (!summary->first_executor.executor_id)
        summary->first_executor = fresh;
    if (summary->first_executor.executor_id == task->executor_id)
        return &summary->first_executor;
    if (!summary->executors)
        summary->executors = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    sw_stage_executor_row *row = g_hash_table_lookup(summary->executors, task->executor_id);
    if (!row)
        g_hash_table_insert(summary->executors, (gpointer)task->executor_id, row = g_memdup2(&fresh, sizeof fresh));
    return row;
}

static void add_success(sw_stage *stage, const sw_task_row *task)
{
    sw_stage_row *row = &stage->row;
    int64_t bytes = task->input_bytes + task->shuffle_read_bytes;
    int64_t records = task->input_records + task->shuffle_read_records;
    row->tasks_succeeded++;
    row->tasks_with_output += task->output_records > 0;
    sw_add(&row->succeeded_output_bytes, task->output_bytes);
    sw_add(&row->succeeded_output_records, task->output_records);
    sw_add(&row->succeeded_input_bytes, task->input_bytes);
    sw_add(&row->succeeded_input_records, task->input_records);
    sw_raise(&row->output_bytes_max, task->output_bytes);
    sw_raise(&row->output_records_max, task->output_records);
    append(&stage->summary->durations, task->duration_ms);
    append(&stage->summary->read_bytes, bytes);
    append(&stage->summary->read_records, records);
    if (task->duration_ms > row->duration_max_ms) {
        row->duration_max_ms = task->duration_ms;
        row->slowest_task_id = task->task_id;
        row->slowest_executor_id = task->executor_id;
        row->slowest_read_bytes = bytes;
        row->slowest_read_records = records;
        row->slowest_gc_ms = task->gc_ms;
        row->slowest_cpu_ms = task->cpu_ms;
        row->slowest_deserialize_ms = task->deserialize_ms;
        row->slowest_fetch_wait_ms = task->fetch_wait_ms;
        row->slowest_started_at = task->started_at;
    }

    sw_stage_executor_row *executor = executor_of(stage->summary, task);
    executor->tasks++;
    sw_add(&executor->task_ms, task->duration_ms);
    sw_raise(&executor->duration_max_ms, task->duration_ms);
    sw_add(&executor->gc_ms, task->gc_ms);
    sw_add(&executor->read_bytes, bytes);
    sw_add(&executor->read_records, records);
}

static bool lost_to_a_copy(const sw_event *event, const sw_task_row *task)
{
    return task->speculative || sw_token_starts_with(event->fields[F_ERROR], "another attempt") ||
           sw_token_starts_with(event->fields[F_ERROR], "Stage finished") ||
           strcmp(task->failure, "TaskCommitDenied") == 0;
}

void sw_task_summary_add(sw_stage *stage, const sw_event *event, const sw_task_row *task)
{
    sw_stage_row *row = &stage->row;
    sw_task_summary *summary = stage->summary;
    row->is_result = sw_token_equals(event->fields[F_TASK_TYPE], "ResultTask");
    add_totals(row, event, task);
    summary->has_cpu_time |= task->cpu_ms != SW_UNKNOWN;
    sw_add(&summary->cpu_ns, sw_event_amount(event, F_CPU_TIME));
    sw_add(&summary->shuffle_write_ns, sw_event_amount(event, F_SHUFFLE_WRITE_TIME));
    if (task->started_at != SW_UNKNOWN) {
        append(&summary->starts, task->started_at);
        append(&summary->ends, task->started_at + task->duration_ms);
    }
    if (!task->failure) {
        add_success(stage, task);
    } else if (sw_task_was_killed(task)) {
        row->tasks_killed++;
        sw_add(&row->killed_task_ms, task->duration_ms);
        sw_add(&row->speculation_waste_ms, lost_to_a_copy(event, task) ? task->duration_ms : 0);
    } else {
        row->tasks_failed++;
        sw_add(&row->failed_task_ms, task->duration_ms);
    }
}

/* Repeats of one error differ in their numbers: task ids, ports, offsets. */
static guint hash_without_digits(guint hash, const sw_token *token)
{
    for (uint32_t i = 0; sw_token_is_text(token) && i < token->length; i++)
        if (!g_ascii_isdigit(token->text[i]))
            hash = hash * 33 + (guchar)token->text[i];
    return hash;
}

static error_group *group_of(sw_task_summary *summary, guint cause, const char *reason)
{
    error_group *same_reason = NULL;
    for (int i = 0; i < summary->error_count; i++) {
        if (summary->errors[i].cause == cause)
            return &summary->errors[i];
        if (strcmp(summary->errors[i].row.reason, reason) == 0)
            same_reason = &summary->errors[i];
    }
    if (summary->error_count >= 2 * MOST_ERROR_GROUPS)
        return &summary->errors[summary->error_count - 1];
    return summary->error_count >= MOST_ERROR_GROUPS ? same_reason : NULL;
}

void sw_task_summary_add_error(sw_stage *stage, const sw_event *event, const sw_task_row *task)
{
    sw_task_summary *summary = stage->summary;
    guint cause = hash_without_digits(g_str_hash(task->failure), event->fields[F_ERROR_CLASS]);
    cause = hash_without_digits(cause, event->fields[F_ERROR]);
    error_group *group = group_of(summary, cause, task->failure);
    if (!group) {
        summary->errors = g_renew(error_group, summary->errors, summary->error_count + 1);
        group = &summary->errors[summary->error_count];
        group->cause = cause;
        group->row = (sw_task_error_row){
            .stage_id = task->stage_id,
            .stage_attempt = task->stage_attempt,
            .number = summary->error_count++,
            .reason = g_string_chunk_insert(stage->texts, task->failure),
            .class = sw_event_text(event, F_ERROR_CLASS, stage->texts),
            .message = sw_event_text(event, F_ERROR, stage->texts),
            .stack_trace = sw_event_text(event, F_STACK, stage->texts),
            .executor_id = task->executor_id,
            .first_at = task->started_at == SW_UNKNOWN ? SW_UNKNOWN : task->started_at + task->duration_ms,
        };
    }
    group->row.tasks++;
    sw_add(&group->row.task_ms, task->duration_ms);
}

static int by_executor(gconstpointer a, gconstpointer b)
{
    return strcmp(((const sw_stage_executor_row *)a)->executor_id, ((const sw_stage_executor_row *)b)->executor_id);
}

void sw_task_summary_finish(sw_fold *fold, sw_stage *stage)
{
    sw_stage_row *row = &stage->row;
    sw_task_summary *summary = stage->summary;
    series *all[] = {&summary->starts, &summary->ends, &summary->durations, &summary->read_bytes,
                     &summary->read_records};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        sw_sort_numbers(all[i]->values, all[i]->count);
    row->first_task_at = quantile(&summary->starts, 0);
    row->last_task_at = quantile(&summary->ends, 100);
    row->duration_min_ms = quantile(&summary->durations, 0);
    row->duration_p25_ms = quantile(&summary->durations, 25);
    row->duration_p50_ms = quantile(&summary->durations, 50);
    row->duration_p75_ms = quantile(&summary->durations, 75);
    row->duration_p95_ms = quantile(&summary->durations, 95);
    row->read_bytes_p50 = quantile(&summary->read_bytes, 50);
    row->read_bytes_max = quantile(&summary->read_bytes, 100);
    row->read_records_p50 = quantile(&summary->read_records, 50);
    row->read_records_max = quantile(&summary->read_records, 100);
    row->cpu_ms = summary->has_cpu_time ? summary->cpu_ns / 1000000 : SW_UNKNOWN;
    row->shuffle_write_ms = summary->shuffle_write_ns / 1000000;
    sw_busy_add_stage(fold, row, summary->starts.values, summary->ends.values, summary->starts.count);

    if (summary->executors) {
        GList *others = g_hash_table_get_values(summary->executors);
        g_autoptr(GList) executors = g_list_sort(g_list_prepend(others, &summary->first_executor), by_executor);
        for (GList *executor = executors; executor; executor = executor->next)
            sw_rows_add(fold->rows, sw_stage_executor_table(), executor->data);
    }
    for (int i = 0; i < summary->error_count; i++)
        sw_rows_add(fold->rows, sw_task_error_table(), &summary->errors[i].row);
}
