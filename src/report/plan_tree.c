#include "report/plan_tree.h"

#include "base/unknown.h"
#include "report/terminal.h"

#include <inttypes.h>
#include <sparkwright/report.h>
#include <string.h>

#define QUERIES "reports/plan/queries.sql"

enum {
    SHORT_DETAIL = 400,
    /* A stage's task time decides; operators' own times, which overlap, only break ties. */
    STAGE_WEIGHT = 1000,
};

static sw_plan_tree_node *node_at(const sw_plan_tree *tree, unsigned index)
{
    return &g_array_index(tree->nodes, sw_plan_tree_node, index);
}

static sw_status find_query(sw_store *store, const char *run_id, int64_t execution_id, sw_plan_tree *tree,
                            sw_error *error)
{
    SW_TRY(sw_sql_prepare(store, QUERIES, "query", &tree->query, error));
    sw_sql_bind_text(tree->query, ":run_id", run_id);
    sw_sql_bind_int(tree->query, ":execution", execution_id);
    if (sw_sql_next(tree->query, error))
        return SW_OK;
    SW_TRY(error->status);
    if (execution_id == SW_UNKNOWN)
        return sw_fail(error, SW_ERROR_INPUT, "run %s has no SQL or DataFrame query, and so no plan", run_id);
    return sw_fail(error, SW_ERROR_USAGE, "run %s has no query %" PRId64 "; `plan --list` shows those it has", run_id,
                   execution_id);
}

static const char *keep_text(sw_plan_tree *tree, sqlite3_stmt *query, int column)
{
    const char *text = sw_sql_text(query, column);
    return text ? g_string_chunk_insert(tree->texts, text) : NULL;
}

static void add_node(sw_plan_tree *tree, sqlite3_stmt *query)
{
    sw_plan_tree_node node = {
        .id = sw_sql_int(query, 0),
        .parent = (int)tree->nodes->len - 1,
        .depth = (int)sw_sql_int(query, 1),
        .name = keep_text(tree, query, 2),
        .detail = keep_text(tree, query, 3),
        .metrics = keep_text(tree, query, 4),
        .stage_id = sw_sql_int(query, 5),
        .rows = sw_sql_int(query, 6),
        .bytes = sw_sql_int(query, 7),
        .time_ms = sw_sql_int(query, 8),
        .stage_task_ms = sw_sql_int(query, 9),
        .wrapper = sw_sql_int(query, 10) == 1,
    };
    while (node.parent >= 0 && node_at(tree, node.parent)->depth >= node.depth)
        node.parent = node_at(tree, node.parent)->parent;
    g_array_append_val(tree->nodes, node);
}

static int64_t bounded(int64_t ms)
{
    return CLAMP(ms, 0, INT64_C(1) << 36);
}

/* A broadcast or a subquery is only on the way where it cost more than the stage that uses it. */
static bool is_minor_input(const sw_plan_tree *tree, unsigned index)
{
    while (node_at(tree, index)->wrapper && index + 1 < tree->nodes->len)
        index++;
    const sw_plan_tree_node *node = node_at(tree, index);
    if (!strstr(node->name, "BroadcastExchange") && !strstr(node->name, "Subquery"))
        return false;
    int user = node->parent;
    while (user >= 0 && node_at(tree, user)->stage_task_ms == SW_UNKNOWN)
        user = node_at(tree, user)->parent;
    return user >= 0 && node->weight < bounded(node_at(tree, user)->stage_task_ms) * STAGE_WEIGHT;
}

static void mark_hot_path(sw_plan_tree *tree)
{
    for (unsigned i = tree->nodes->len; i-- > 0;) {
        sw_plan_tree_node *node = node_at(tree, i);
        node->weight += bounded(node->stage_task_ms) * STAGE_WEIGHT + bounded(node->time_ms);
        if (node->parent >= 0)
            node_at(tree, node->parent)->weight = MAX(node_at(tree, node->parent)->weight, node->weight);
    }
    if (tree->nodes->len == 0 || node_at(tree, 0)->weight == 0)
        return;
    g_autofree unsigned *heaviest_child = g_new0(unsigned, tree->nodes->len);
    for (unsigned i = 1; i < tree->nodes->len; i++) {
        unsigned *best = &heaviest_child[MAX(node_at(tree, i)->parent, 0)];
        if ((!*best || node_at(tree, i)->weight > node_at(tree, *best)->weight) && !is_minor_input(tree, i))
            *best = i;
    }
    unsigned step = 0;
    do
        node_at(tree, step)->hot = true;
    while ((step = heaviest_child[step]));
}

sw_status sw_plan_tree_load(sw_store *store, const char *run_id, int64_t execution_id, sw_plan_tree *tree,
                            sw_error *error)
{
    *tree = (sw_plan_tree){g_array_new(false, false, sizeof(sw_plan_tree_node)), g_string_chunk_new(4096), NULL};
    SW_TRY(find_query(store, run_id, execution_id, tree, error));
    g_autoptr(sqlite3_stmt) operators = NULL;
    SW_TRY(sw_sql_prepare(store, QUERIES, "operators", &operators, error));
    sw_sql_bind_text(operators, ":run_id", run_id);
    sw_sql_bind_int(operators, ":execution", sw_sql_int(tree->query, 0));
    while (sw_sql_next(operators, error))
        add_node(tree, operators);
    mark_hot_path(tree);
    return error->status;
}

void sw_plan_tree_clear(sw_plan_tree *tree)
{
    g_clear_pointer(&tree->nodes, g_array_unref);
    g_clear_pointer(&tree->texts, g_string_chunk_free);
    g_clear_pointer(&tree->query, sqlite3_finalize);
}

/* A parent weighs at least as much as its child and comes before it, so any number of the first form a tree. */
static int by_weight(const void *a, const void *b)
{
    const sw_plan_tree_node *x = *(const sw_plan_tree_node *const *)a, *y = *(const sw_plan_tree_node *const *)b;
    if (x->hot != y->hot)
        return x->hot ? -1 : 1;
    if (x->weight != y->weight)
        return x->weight > y->weight ? -1 : 1;
    return (x > y) - (x < y);
}

static const sw_plan_tree_node *first_left_out(const sw_plan_tree *tree, unsigned limit)
{
    if (limit == 0 || tree->nodes->len <= limit)
        return NULL;
    g_autoptr(GPtrArray) ranked = g_ptr_array_new();
    for (unsigned i = 0; i < tree->nodes->len; i++)
        g_ptr_array_add(ranked, node_at(tree, i));
    g_ptr_array_sort(ranked, by_weight);
    return ranked->pdata[limit];
}

void sw_plan_tree_put_json(sw_json *json, const sw_plan_tree *tree, unsigned limit)
{
    const sw_plan_tree_node *cut = first_left_out(tree, limit);
    sw_json_object(json, NULL);
    sw_json_columns(json, tree->query);
    sw_json_int(json, "operator_count", tree->nodes->len);
    sw_json_array(json, "operators");
    for (unsigned i = 0; i < tree->nodes->len; i++) {
        const sw_plan_tree_node *node = node_at(tree, i);
        if (cut && by_weight(&node, &cut) >= 0)
            continue;
        g_autofree char *detail = sw_shortened(node->detail, limit ? SHORT_DETAIL : G_MAXLONG);
        sw_json_object(json, NULL);
        sw_json_int(json, "id", node->id);
        sw_json_int(json, "parent_id", node->parent < 0 ? SW_UNKNOWN : node_at(tree, node->parent)->id);
        sw_json_int(json, "depth", node->depth);
        sw_json_text(json, "name", node->name);
        sw_json_text(json, "detail", detail);
        sw_json_int(json, "rows", node->rows);
        sw_json_int(json, "bytes", node->bytes);
        sw_json_int(json, "time_ms", node->time_ms);
        sw_json_int(json, "stage_id", node->stage_id);
        sw_json_int(json, "stage_task_ms", node->stage_task_ms);
        sw_json_bool(json, "hot", node->hot);
        sw_json_bool(json, "wrapper", node->wrapper);
        sw_json_raw(json, "metrics", node->metrics);
        sw_json_object_end(json);
    }
    sw_json_array_end(json);
    sw_json_object_end(json);
}

sw_status sw_query_plan(sw_store *store, const char *run_id, int64_t execution_id, char **text, sw_error *error)
{
    g_auto(sw_plan_tree) tree = {0};
    SW_TRY(sw_plan_tree_load(store, run_id, execution_id, &tree, error));
    GString *out = g_string_new(NULL);
    g_autoptr(sw_json) json = sw_json_new(out, true);
    sw_plan_tree_put_json(json, &tree, 0);
    *text = g_string_free(out, false);
    return SW_OK;
}
