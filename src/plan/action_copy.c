#include "plan/action_copy.h"

#include "plan/scratch.h"

typedef struct {
    sw_action action; /* first, so that the two share an address */
    sw_scratch *memory;
} action_copy;

static void *copy_rows(sw_scratch *memory, const sw_table *table, const void *rows, size_t count)
{
    char *copy = sw_scratch_copy(memory, rows, count * table->row_size);
    for (size_t row = 0; row < count; row++) {
        for (size_t i = 0; i < table->column_count; i++) {
            if (!sw_column_is_text(&table->columns[i]))
                continue;
            const char **text = (const char **)(void *)(copy + row * table->row_size + table->columns[i].offset);
            *text = sw_scratch_text(memory, *text);
        }
    }
    return copy;
}

static const sw_plan_metric *copy_metrics(sw_scratch *memory, const sw_plan_metric *metrics, size_t count)
{
    sw_plan_metric *copy = sw_scratch_copy(memory, metrics, count * sizeof *copy);
    for (size_t i = 0; i < count; i++) {
        copy[i].name = sw_scratch_text(memory, copy[i].name);
        copy[i].type = sw_scratch_text(memory, copy[i].type);
    }
    return copy;
}

static const sw_plan *copy_plan(sw_scratch *memory, const sw_plan *plan)
{
    sw_plan_node *nodes = sw_scratch_copy(memory, plan->nodes, (size_t)plan->node_count * sizeof *nodes);
    for (sw_plan_node *node = nodes; node < nodes + plan->node_count; node++) {
        sw_plan_property *metadata =
            sw_scratch_copy(memory, node->metadata, (size_t)node->metadata_count * sizeof *metadata);
        for (int i = 0; i < node->metadata_count; i++)
            metadata[i] = (sw_plan_property){sw_scratch_text(memory, metadata[i].key),
                                             sw_scratch_text(memory, metadata[i].value)};
        node->metadata = metadata;
        node->name = sw_scratch_text(memory, node->name);
        node->detail = sw_scratch_text(memory, node->detail);
        node->metrics = copy_metrics(memory, node->metrics, (size_t)node->metric_count);
    }
    sw_plan copy = {.text = sw_scratch_text(memory, plan->text), .nodes = nodes, .node_count = plan->node_count};
    return sw_scratch_copy(memory, &copy, sizeof copy);
}

static GHashTable *copy_settings(sw_scratch *memory, GHashTable *settings)
{
    GHashTable *copy = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter each;
    g_hash_table_iter_init(&each, settings);
    for (gpointer key, value; g_hash_table_iter_next(&each, &key, &value);)
        g_hash_table_insert(copy, sw_scratch_text(memory, key), sw_scratch_text(memory, value));
    return copy;
}

sw_action *sw_action_copy(const sw_action *action)
{
    sw_scratch *memory = sw_scratch_new();
    action_copy *copy = sw_scratch_copy(memory, &(action_copy){*action, memory}, sizeof *copy);
    sw_action *own = &copy->action;
    if (action->execution)
        own->execution = copy_rows(memory, sw_execution_table(), action->execution, 1);
    own->stack = sw_scratch_text(memory, action->stack);
    own->first_plan = copy_plan(memory, action->first_plan);
    own->final_plan =
        action->final_plan == action->first_plan ? own->first_plan : copy_plan(memory, action->final_plan);
    own->jobs = copy_rows(memory, sw_job_table(), action->jobs, action->job_count);
    own->stages = copy_rows(memory, sw_stage_table(), action->stages, action->stage_count);
    own->unnamed_metrics = copy_metrics(memory, action->unnamed_metrics, action->unnamed_metric_count);
    own->session_settings = action->session_settings ? copy_settings(memory, action->session_settings) : NULL;
    own->run_settings = g_hash_table_ref(action->run_settings);
    own->run = copy_rows(memory, sw_run_table(), action->run, 1);
    return own;
}

void sw_action_copy_free(sw_action *copy)
{
    if (copy->session_settings)
        g_hash_table_unref(copy->session_settings);
    g_hash_table_unref(copy->run_settings);
    sw_scratch_free(((action_copy *)copy)->memory);
}
