#include "ingest/fold/state.h"

bool sw_task_was_killed(const sw_task_row *task)
{
    return task->failure &&
           (strcmp(task->failure, "TaskKilled") == 0 || strcmp(task->failure, "TaskCommitDenied") == 0);
}

void sw_on_task_start(sw_fold *fold, const sw_event *event)
{
    sw_stage *stage = sw_stage_of(fold, event);
    if (!stage)
        return;
    stage->tasks_started++;
    sw_stage_close_if_done(fold, stage);
}

static int64_t locality(const sw_token *name)
{
    static const char *const names[] = {"PROCESS_LOCAL", "NODE_LOCAL", "NO_PREF", "RACK_LOCAL", "ANY"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (sw_token_equals(name, names[i]))
            return (int64_t)i;
    return SW_UNKNOWN;
}

static const char *failure(sw_fold *fold, const sw_event *event)
{
    if (sw_token_equals(event->fields[F_RESULT], "Success"))
        return NULL;
    const char *reason = sw_event_text(event, F_RESULT, fold->scratch);
    return reason ? g_string_chunk_insert(fold->scratch, sw_redact(sw_rows_redactor(fold->rows), reason))
                  : "UnknownReason";
}

static sw_task_row read_task(sw_fold *fold, const sw_event *event, const sw_executor *executor)
{
    int64_t start = sw_event_time(event, F_TIME);
    int64_t end = sw_event_time(event, F_END_TIME);
    sw_fold_saw_time(fold, end);
    return (sw_task_row){
        .task_id = sw_event_number(event, F_TASK_ID),
        .stage_id = sw_event_amount(event, F_STAGE_ID),
        .stage_attempt = sw_event_amount(event, F_STAGE_ATTEMPT),
        .task_index = sw_event_number(event, F_TASK_INDEX),
        .attempt = sw_event_amount(event, F_TASK_ATTEMPT),
        .executor_id = executor->row.executor_id,
        .started_at = start,
        .duration_ms = start != SW_UNKNOWN && end > start ? end - start : 0,
        .failure = failure(fold, event),
        .speculative = sw_event_amount(event, F_SPECULATIVE) != 0,
        .locality = locality(event->fields[F_LOCALITY]),
        .run_time_ms = sw_event_amount(event, F_RUN_TIME),
        .cpu_ms = event->fields[F_CPU_TIME] ? sw_event_amount(event, F_CPU_TIME) / 1000000 : SW_UNKNOWN,
        .gc_ms = sw_event_amount(event, F_GC_TIME),
        .deserialize_ms = sw_event_amount(event, F_DESERIALIZE_TIME),
        .fetch_wait_ms = sw_event_amount(event, F_FETCH_WAIT),
        .shuffle_write_ms = sw_event_amount(event, F_SHUFFLE_WRITE_TIME) / 1000000,
        .result_bytes = sw_event_amount(event, F_RESULT_SIZE),
        .peak_memory_bytes = sw_event_amount(event, F_PEAK_MEMORY),
        .input_bytes = sw_event_amount(event, F_INPUT_BYTES),
        .input_records = sw_event_amount(event, F_INPUT_RECORDS),
        .output_bytes = sw_event_amount(event, F_OUTPUT_BYTES),
        .output_records = sw_event_amount(event, F_OUTPUT_RECORDS),
        .shuffle_read_bytes =
            sw_event_amount(event, F_SHUFFLE_REMOTE_BYTES) + sw_event_amount(event, F_SHUFFLE_LOCAL_BYTES),
        .shuffle_read_records = sw_event_amount(event, F_SHUFFLE_READ_RECORDS),
        .shuffle_write_bytes = sw_event_amount(event, F_SHUFFLE_WRITE_BYTES),
        .shuffle_write_records = sw_event_amount(event, F_SHUFFLE_WRITE_RECORDS),
        .memory_spill_bytes = sw_event_amount(event, F_MEMORY_SPILL),
        .disk_spill_bytes = sw_event_amount(event, F_DISK_SPILL),
    };
}

/* Spark writes its SQL metrics as strings, and its own task metrics, which we have already, as numbers. */
static void sum_sql_metrics(sw_metric_sums *sums, const sw_event *event)
{
    const sw_token *id = NULL, *update = NULL;
    for (const sw_token *token = event->begin; token < event->end; token++) {
        if (token->field == F_ACCUMULATOR_ID) {
            id = token;
        } else if (token->field == F_UPDATE) {
            update = token;
        } else if (token->field == F_ACCUMULATOR) {
            int64_t value = id && sw_token_is_text(update) ? sw_token_number(update) : SW_UNKNOWN;
            if (value >= 0) {
                sw_metric_sum *sum = sw_metric_sum_of(sums, sw_token_number(id));
                sw_add(&sum->total, value);
                sw_raise(&sum->max, value);
            }
            id = update = NULL;
        }
    }
}

void sw_on_task_end(sw_fold *fold, const sw_event *event)
{
    sw_executor *executor = sw_executor_of(fold, event);
    sw_task_row task = read_task(fold, event, executor);
    sw_stage *stage = sw_stage_of(fold, event);
    if (stage && task.failure)
        sw_task_summary_add_error(stage, event, &task);

    /* This is no new attempt: it says that the output of one which had succeeded is lost. */
    if (task.failure && strcmp(task.failure, "Resubmitted") == 0) {
        task.duration_ms = 0;
        sw_rows_add(fold->rows, sw_task_table(), &task);
        if (stage)
            stage->row.tasks_failed++;
        return;
    }
    sw_rows_add(fold->rows, sw_task_table(), &task);
    sw_executor_add_task(fold, executor, event, &task);
    if (event->fields[F_BLOCK])
        sw_on_blocks(fold, event);
    if (!stage)
        return;
    stage->tasks_ended++;
    sw_task_summary_add(stage, event, &task);
    if (!task.failure)
        sum_sql_metrics(&stage->metrics, event);
    sw_stage_close_if_done(fold, stage);
}
