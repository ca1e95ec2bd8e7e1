#include "model/what_if.h"

#include <math.h>

static void try_sizes(const sw_workload *workload, bool is_local, sw_what_if *answer)
{
    static const double factors[SW_MOST_SIZES] = {0.25, 0.5, 0.75, 1, 1.5, 2, 4};
    const sw_capacity *capacity = &workload->capacity;
    int64_t unit = is_local ? 1 : capacity->slots_per_executor;
    int64_t peak = MAX(1, llround((double)capacity->peak_slots / (double)unit));
    int64_t previous = 0;
    for (size_t i = 0; i < SW_MOST_SIZES; i++) {
        int64_t count = MAX(1, llround(factors[i] * (double)peak));
        if (count == previous)
            continue;
        previous = count;
        sw_outcome outcome =
            count == peak ? answer->as_it_was : sw_simulate(workload, &(sw_scenario){.peak_slots = count * unit});
        answer->sizes[answer->size_count++] =
            (sw_size_outcome){count, count * unit * capacity->cores_per_slot, count == peak, outcome};
    }
}

static void remove_cause(const sw_workload *workload, const sw_cause *cause, sw_stage_change *changes)
{
    const sw_replayed_stage *stages = &g_array_index(workload->stages, sw_replayed_stage, 0);
    double task_ms = 0;
    for (guint i = 0; i < workload->stages->len; i++)
        if (g_hash_table_contains(cause->stages, &stages[i].stage_id))
            task_ms += (double)stages[i].task_ms;
    for (guint i = 0; i < workload->stages->len; i++) {
        if (g_hash_table_contains(cause->stages, &stages[i].stage_id)) {
            changes[i].work_kept *= CLAMP(1 - (double)cause->wasted_task_ms / MAX(task_ms, 1), 0, 1);
            changes[i].spread |= cause->spreads;
        }
    }
}

static sw_outcome try_without(const sw_workload *workload, const sw_cause *causes, size_t count)
{
    g_autofree sw_stage_change *changes = g_new(sw_stage_change, workload->stages->len);
    for (guint i = 0; i < workload->stages->len; i++)
        changes[i] = (sw_stage_change){.work_kept = 1};
    sw_scenario scenario = {.changes = changes};
    for (size_t i = 0; i < count; i++) {
        if (g_hash_table_size(causes[i].stages) > 0)
            remove_cause(workload, &causes[i], changes);
        else
            scenario.driver_ms_saved += causes[i].alone_ms;
    }
    return sw_simulate(workload, &scenario);
}

sw_what_if sw_what_if_ask(const sw_workload *workload, bool is_local, const GArray *causes)
{
    sw_what_if answer = {.as_it_was = sw_simulate(workload, &(sw_scenario){0})};
    try_sizes(workload, is_local, &answer);
    answer.cause_count = MIN(causes->len, SW_MOST_CAUSES);
    answer.without_all = answer.as_it_was;
    for (size_t i = 0; i < answer.cause_count; i++) {
        const sw_cause *cause = &g_array_index(causes, sw_cause, i);
        answer.without_all = try_without(workload, cause, 1);
        answer.without[i] = (sw_cause_outcome){cause->rule, answer.without_all};
    }
    if (causes->len > 1)
        answer.without_all = try_without(workload, &g_array_index(causes, sw_cause, 0), causes->len);
    return answer;
}
