/* A query's final plan with its hot path: the way from the root to a leaf whose stages hold the most task time. */
#ifndef SW_REPORT_PLAN_TREE_H
#define SW_REPORT_PLAN_TREE_H

#include "base/json.h"
#include "report/terminal.h"
#include "store/sql.h"

typedef struct {
    int64_t id;
    int parent; /* an index into the tree's nodes, or -1 */
    int depth;
    const char *name, *detail, *metrics;
    int64_t stage_id, rows, bytes, time_ms;
    int64_t stage_task_ms; /* on the highest operator of each stage */
    int64_t weight;        /* of the heaviest way down from here */
    bool wrapper;          /* only hands on its child's rows */
    bool hot;
} sw_plan_tree_node;

typedef struct {
    GArray *nodes; /* parents first */
    GStringChunk *texts;
    sqlite3_stmt *query; /* stands on the query's own row */
} sw_plan_tree;

/* SW_UNKNOWN picks the query whose tasks took longest. */
sw_status sw_plan_tree_load(sw_store *store, const char *run_id, int64_t execution_id, sw_plan_tree *tree,
                            sw_error *error);
void sw_plan_tree_clear(sw_plan_tree *tree);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sw_plan_tree, sw_plan_tree_clear)

/* One object. With a `limit` above 0 it holds only that many operators, the heaviest, and their details are cut. */
void sw_plan_tree_put_json(sw_json *json, const sw_plan_tree *tree, unsigned limit);

/* `full` adds each operator's whole text and metrics. */
void sw_plan_tree_put_text(GString *out, const sw_style *style, const sw_plan_tree *tree, bool full);

#endif
