/* Pairs the queries and stages of two runs; reports/compare/queries.sql says what differs between them. */
#include "report/document.h"

#include <sparkwright/compare.h>

#define QUERIES "reports/compare/queries.sql"

static sw_status find_cause(sw_document *document, char **sentence, sw_error *error)
{
    g_autoptr(sqlite3_stmt) query = NULL;
    SW_TRY(sw_document_prepare(document, "likely_cause", &query, error));
    *sentence = sw_sql_next(query, error) ? g_strdup(sw_sql_text(query, 0)) : NULL;
    return error->status;
}

/* Each round pairs what is left by a looser likeness than the one before. */
static sw_status match(sw_document *document, const char *kind, const char *likenesses, sw_error *error)
{
    enum {
        ROUNDS = 6
    };
    sw_document_set_text(document, ":kind", kind);
    SW_TRY(sw_document_execute(document, likenesses, error));
    for (int round = 0; round < ROUNDS; round++) {
        sw_document_set_int(document, ":round", round);
        SW_TRY(sw_document_execute(document, "match", error));
    }
    return sw_document_execute(document, "keep_unmatched", error);
}

sw_status sw_compare(sw_store *store, const char *before_run_id, const char *after_run_id, int limit, char **json,
                     sw_error *error)
{
    g_auto(sw_document) document = {0};
    SW_TRY(sw_document_open(&document, store, QUERIES, error));
    SW_TRY(sw_document_set_run(&document, ":before", before_run_id, error));
    SW_TRY(sw_document_set_run(&document, ":after", after_run_id, error));
    sw_document_set_int(&document, ":limit", limit > 0 ? limit : -1);
    SW_TRY(sw_document_execute(&document, "tables", error));
    SW_TRY(match(&document, "query", "query_likenesses", error));
    SW_TRY(match(&document, "stage", "stage_likenesses", error));
    SW_TRY(sw_document_execute(&document, "differences", error));

    g_autofree char *cause = NULL;
    SW_TRY(find_cause(&document, &cause, error));
    sw_document_set_text(&document, ":cause", cause);
    SW_TRY(sw_document_row(&document, "summary", error));
    static const char *const lists[] = {"figures", "queries", "stages", "plans", "settings", "findings"};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        SW_TRY(sw_document_rows(&document, lists[i], error));
    *json = sw_document_finish(&document);
    return SW_OK;
}
