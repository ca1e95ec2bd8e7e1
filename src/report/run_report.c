/* The report on one run: its post-mortem, its findings, and what the page draws. */
#include "engine/verdict.h"
#include "report/findings/formats.h"
#include "report/page.h"
#include "report/plan_tree.h"
#include "report/task_charts.h"

#include <sparkwright/explain.h>
#include <sparkwright/report.h>

/* With the limits in the queries, these keep a page under 5 MB. */
enum {
    MOST_FINDINGS = 200,
    MOST_NOT_CHECKED = 20,
    MOST_OPERATORS = 2000,
    MOST_OPERATORS_OF_A_PLAN = 500,
};

static void put_verdict(sw_json *json, const sw_verdict *verdict)
{
    sw_json_int(json, "findings_left_out", MAX((int64_t)verdict->finding_count - MOST_FINDINGS, 0));
    sw_json_array(json, "findings");
    for (size_t i = 0; i < MIN(verdict->finding_count, MOST_FINDINGS); i++)
        sw_finding_put_json(json, verdict, &verdict->findings[i]);
    sw_json_array_end(json);
    sw_json_array(json, "not_checked");
    for (size_t i = 0; i < MIN(verdict->not_checked_count, MOST_NOT_CHECKED); i++) {
        g_autofree char *line = sw_not_checked_line(&verdict->not_checked[i]);
        sw_json_text(json, NULL, line);
    }
    sw_json_array_end(json);
}

static sw_status put_plans(sw_document *document, const char *run_id, sw_error *error)
{
    g_autoptr(sqlite3_stmt) queries = NULL;
    SW_TRY(sw_document_prepare(document, "planned_queries", &queries, error));
    sw_json_array(document->json, "plans");
    for (unsigned room = MOST_OPERATORS; room > 0 && sw_sql_next(queries, error);) {
        g_auto(sw_plan_tree) tree = {0};
        SW_TRY(sw_plan_tree_load(document->store, run_id, sw_sql_int(queries, 0), &tree, error));
        unsigned limit = MIN(room, MOST_OPERATORS_OF_A_PLAN);
        sw_plan_tree_put_json(document->json, &tree, limit);
        room -= MIN(limit, tree.nodes->len);
    }
    sw_json_array_end(document->json);
    return error->status;
}

sw_status sw_run_report(sw_store *store, const sw_config *config, const char *run_id, const char *format, char **text,
                        sw_error *error)
{
    g_autofree char *post_mortem = NULL;
    g_autoptr(sw_verdict) verdict = NULL;
    const char *run_ids[] = {run_id, NULL};
    SW_TRY(sw_explain(store, run_id, &post_mortem, error));
    SW_TRY(sw_check(store, config, &(sw_check_options){.selection.run_ids = run_ids, .fail_on = SW_ERROR}, &verdict,
                    error));

    g_auto(sw_document) document = {0};
    SW_TRY(sw_document_open(&document, store, "reports/run/queries.sql", error));
    SW_TRY(sw_document_set_run(&document, ":run", run_id, error));
    sw_document_set_text(&document, ":explain", post_mortem);
    sw_json_text(document.json, "version", SW_VERSION);
    SW_TRY(sw_document_members(&document, "post_mortem", error));
    SW_TRY(sw_document_row(&document, "totals", error));
    put_verdict(document.json, verdict);
    SW_TRY(sw_put_task_charts(&document, error));
    SW_TRY(put_plans(&document, run_id, error));
    static const char *const lists[] = {"problems", "pauses", "writes", "settings"};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        SW_TRY(sw_document_rows(&document, lists[i], error));
    g_autofree char *json = sw_document_finish(&document);
    return sw_page_render("reports/run/", json, format, text, error);
}
