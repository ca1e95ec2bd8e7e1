/* The stretches of wall-clock time in which any task ran. */
#include "ingest/fold/state.h"

/* A shorter pause within a stage is the scheduler handing out the next task. */
enum {
    SCHEDULING_MS = 20
};

void sw_busy_add_stage(sw_fold *fold, sw_stage_row *stage, const int64_t *starts, const int64_t *ends, size_t count)
{
    size_t first = 0, ended = 0;
    for (size_t i = 0; i < count; i++) {
        while (ended < i && ends[ended] <= starts[i])
            ended++;
        sw_raise(&stage->peak_running, (int64_t)(i + 1 - ended));
        /* Nothing runs after the i-th end if the next start comes later. */
        if (i + 1 < count && starts[i + 1] <= ends[i] + SCHEDULING_MS)
            continue;
        sw_interval stretch = {starts[first], ends[i]};
        g_array_append_val(fold->busy, stretch);
        stage->busy_ms += stretch.end - stretch.start;
        first = i + 1;
    }
}

static int by_start(gconstpointer a, gconstpointer b)
{
    int64_t first = ((const sw_interval *)a)->start, second = ((const sw_interval *)b)->start;
    return (first > second) - (first < second);
}

void sw_busy_flush(sw_fold *fold)
{
    g_array_sort(fold->busy, by_start);
    const sw_interval *stretches = (const sw_interval *)(void *)fold->busy->data;
    for (guint i = 0; i < fold->busy->len;) {
        sw_busy_row row = {MAX(stretches[i].start, fold->busy_until), stretches[i].end};
        for (i++; i < fold->busy->len && stretches[i].start <= row.ended_at; i++)
            sw_raise(&row.ended_at, stretches[i].end);
        if (row.ended_at <= row.started_at)
            continue;
        sw_rows_add(fold->rows, sw_busy_table(), &row);
        fold->run.busy_ms += row.ended_at - row.started_at;
        fold->busy_until = row.ended_at;
    }
    g_array_set_size(fold->busy, 0);
}
