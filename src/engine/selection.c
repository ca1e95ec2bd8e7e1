#include "engine/selection.h"

#include "base/json.h"
#include "store/id_table.h"

#define QUERIES "src/engine/selection.sql"

void sw_selection_bind(sqlite3_stmt *query, const sw_selection *selection)
{
    sw_sql_bind_text(query, ":run_name", selection->run);
    sw_sql_bind_text(query, ":job", selection->job);
    sw_sql_bind_text(query, ":target", selection->target);
    sw_sql_bind_int(query, ":since", selection->since ? selection->since : SW_UNKNOWN);
}

sw_status sw_select_runs(sw_store *store, const sw_selection *selection, size_t *count, sw_error *error)
{
    GArray *selected = sw_id_table_new(store, "selected_run", "run");
    g_autoptr(sqlite3_stmt) candidates = NULL;
    SW_TRY(sw_sql_prepare(store, QUERIES, selection->run_ids ? "named" : "all", &candidates, error));
    if (selection->run_ids) {
        g_autoptr(GString) run_ids = g_string_new(NULL);
        g_autoptr(sw_json) json = sw_json_new(run_ids, false);
        sw_json_texts(json, NULL, selection->run_ids);
        sw_sql_bind_text(candidates, ":run_ids", run_ids->str);
    }
    SW_TRY(sw_ids_fill(selected, candidates, error));
    if (selection->run || selection->job || selection->target || selection->since) {
        g_autoptr(sqlite3_stmt) narrow = NULL;
        SW_TRY(sw_sql_prepare(store, QUERIES, "narrow", &narrow, error));
        sw_selection_bind(narrow, selection);
        SW_TRY(sw_ids_fill(selected, narrow, error));
    }
    *count = selected->len;
    return SW_OK;
}
