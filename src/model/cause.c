#include "model/cause.h"

#include "base/json_tree.h"
#include "model/capacity.h"
#include "store/id_table.h"

#include <math.h>

#define QUERIES "src/model/cause.sql"

typedef struct {
    int64_t stage_id;
    double whole_ms;
    double left_ms;
} budget;

static void cause_clear(void *pointer)
{
    sw_cause *cause = pointer;
    g_free(cause->rule);
    g_hash_table_unref(cause->stages);
}

static GHashTable *read_stage_ids(const char *json)
{
    GHashTable *ids = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(sw_tree) list = json ? sw_tree_parse(json) : NULL;
    for (size_t i = 0; i < sw_tree_length(list); i++) {
        const sw_tree *item = sw_tree_item(list, i);
        if (YAJL_IS_INTEGER(item)) {
            int64_t id = YAJL_GET_INTEGER(item);
            g_hash_table_add(ids, g_memdup2(&id, sizeof id));
        }
    }
    return ids;
}

static sw_status read_causes(sw_store *store, int64_t run, bool with_waived, GArray **causes, sw_error *error)
{
    *causes = g_array_new(FALSE, FALSE, sizeof(sw_cause));
    g_array_set_clear_func(*causes, cause_clear);
    sqlite3_stmt *query = NULL;
    SW_TRY(sw_sql_reuse(store, QUERIES, "causes", &query, error));
    sw_sql_bind_int(query, ":run", run);
    sw_sql_bind_int(query, ":waived", with_waived);
    while (sw_sql_next(query, error)) {
        sw_cause next = {.rule = g_strdup(sw_sql_text(query, 0)),
                         .finding = sw_sql_int(query, 1),
                         .alone_ms = sw_time_or(sw_sql_int(query, 2), 0),
                         .wasted_task_ms = sw_time_or(sw_sql_int(query, 3), 0),
                         .spreads = sw_sql_int(query, 4),
                         .stages = read_stage_ids(sw_sql_text(query, 5))};
        g_array_append_val(*causes, next);
    }
    return error->status;
}

sw_status sw_causes_read(sw_store *store, int64_t run, GArray **causes, sw_error *error)
{
    return read_causes(store, run, false, causes, error);
}

static bool draws_on(const sw_cause *cause, const budget *part)
{
    return g_hash_table_size(cause->stages) ? g_hash_table_contains(cause->stages, &part->stage_id)
                                            : part->stage_id < 0;
}

/* In stages a fix wins the same share of what is left as it would of the whole. Pauses do not overlap, so they add. */
static int64_t draw(const sw_cause *cause, GArray *budgets)
{
    double whole_ms = 0;
    double left_ms = 0;
    for (guint i = 0; i < budgets->len; i++) {
        const budget *part = &g_array_index(budgets, budget, i);
        if (draws_on(cause, part)) {
            whole_ms += part->whole_ms;
            left_ms += part->left_ms;
        }
    }
    double share = MIN(1, (double)cause->alone_ms / MAX(g_hash_table_size(cause->stages) ? whole_ms : left_ms, 1));
    for (guint i = 0; i < budgets->len; i++) {
        budget *part = &g_array_index(budgets, budget, i);
        if (draws_on(cause, part))
            part->left_ms *= 1 - share;
    }
    return llround(share * left_ms);
}

static sw_status settle_run(sw_store *store, int64_t run, sw_error *error)
{
    g_autoptr(GArray) causes = NULL;
    SW_TRY(read_causes(store, run, true, &causes, error));
    g_autoptr(GArray) budgets = g_array_new(FALSE, FALSE, sizeof(budget));
    sqlite3_stmt *query = NULL;
    SW_TRY(sw_sql_reuse(store, QUERIES, "budgets", &query, error));
    sw_sql_bind_int(query, ":run", run);
    while (sw_sql_next(query, error)) {
        double ms = sqlite3_column_double(query, 1);
        g_array_append_vals(budgets, &(budget){sw_sql_int(query, 0), ms, ms}, 1);
    }
    SW_TRY(error->status);

    sqlite3_stmt *update = NULL;
    SW_TRY(sw_sql_reuse(store, QUERIES, "settle", &update, error));
    for (guint i = 0; i < causes->len; i++) {
        const sw_cause *cause = &g_array_index(causes, sw_cause, i);
        sw_sql_bind_int(update, ":finding", cause->finding);
        sw_sql_bind_int(update, ":wins", draw(cause, budgets));
        SW_TRY(sw_sql_run(update, error));
    }
    return SW_OK;
}

sw_status sw_causes_settle(sw_store *store, sw_error *error)
{
    g_autoptr(sqlite3_stmt) query = NULL;
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(int64_t));
    SW_TRY(sw_sql_prepare(store, QUERIES, "runs", &query, error));
    SW_TRY(sw_ids_fill(runs, query, error));
    for (guint i = 0; i < runs->len; i++)
        SW_TRY(settle_run(store, g_array_index(runs, int64_t, i), error));
    return SW_OK;
}
