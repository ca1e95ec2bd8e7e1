/*
 * Any text, wherever Spark prints one in a plan, is read without a crash, a leak or an overflow. The input's lines are
 * the operators, each "name|detail|location"; what follows an empty line is the plan's description.
 */
#include "plan/ledger_reader.h"

#include <string.h>

enum {
    MAX_NODES = 32
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static char *cut_at(char *text, const char *separator)
{
    char *found = strstr(text, separator);
    if (!found)
        return text + strlen(text);
    *found = '\0';
    return found + strlen(separator);
}

/* An operator named "nested" starts an execution inside the last one. */
static void read_plan(sw_ledger_reader *reader, sw_action action, const sw_plan *plan, int64_t id)
{
    int own = 0;
    while (own < plan->node_count && strcmp(plan->nodes[own].name, "nested") != 0)
        own++;
    if (own < plan->node_count)
        read_plan(reader, action, &(sw_plan){plan->text, plan->nodes + own + 1, plan->node_count - own - 1}, id + 1);
    sw_plan_node nodes[MAX_NODES];
    for (int i = 0; i < own; i++) {
        nodes[i] = plan->nodes[i];
        nodes[i].parent = i - 1;
        nodes[i].depth = i;
        nodes[i].last = own - 1;
    }
    sw_plan part = {plan->text, nodes, own};
    sw_execution_row execution = {
        .execution_id = id, .started_at = 1767225600000, .ended_at = 1767225601000, .outcome = "succeeded"};
    action.execution = &execution;
    action.first_plan = action.final_plan = &part;
    sw_ledger_reader_action(reader, &action);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const sw_plan_metric metrics[] = {
        {"number of written files", "sum", 1, 3, 3, SW_UNKNOWN},
        {"number of dynamic part", "sum", 2, 3, 3, SW_UNKNOWN},
    };
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    sw_plan_node nodes[MAX_NODES];
    sw_plan_property locations[MAX_NODES];
    sw_plan plan = {.text = cut_at(text, "\n\n"), .nodes = nodes};
    for (char *line = text, *next; *line && plan.node_count < MAX_NODES; line = next, plan.node_count++) {
        next = cut_at(line, "\n");
        char *detail = cut_at(line, "|");
        sw_plan_property *location = &locations[plan.node_count];
        *location = (sw_plan_property){"Location", cut_at(detail, "|")};
        nodes[plan.node_count] = (sw_plan_node){.name = line,
                                                .detail = detail,
                                                .metadata = location,
                                                .metadata_count = *location->value != '\0',
                                                .metrics = metrics,
                                                .metric_count = G_N_ELEMENTS(metrics)};
    }

    g_autoptr(sw_rows) rows = sw_rows_new();
    g_autoptr(GHashTable) settings = g_hash_table_new(g_str_hash, g_str_equal);
    sw_run_row run = {.spark_version = size % 2 ? "3.5.5" : "2.4.6"};
    sw_ledger_reader *reader = sw_ledger_reader_new(rows);
    read_plan(reader, (sw_action){.run_settings = settings, .run = &run, .stack = plan.text}, &plan, 0);
    sw_ledger_reader_finish(reader);
    sw_ledger_reader_free(reader);
    return 0;
}
