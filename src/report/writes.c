/* The ledger as a document: each target's writes, and what followed from those that did harm. */
#include "engine/selection.h"
#include "report/document.h"

#include <sparkwright/ledger.h>

#define QUERIES "src/report/writes.sql"

enum {
    MOST_READERS = 500
};

typedef struct {
    sw_document document;
    int64_t key;
    int limit;
    /* The latest good write at or below the position `searched`, so that no write is looked at twice. */
    int64_t good, searched;
} ledger_page;

/* The query's columns from `first` on, as members of the open object. */
static void put_columns(sw_json *json, sqlite3_stmt *query, int first)
{
    for (int i = first; i < sqlite3_column_count(query); i++)
        sw_json_member(json, sqlite3_column_name(query, i), query, i);
}

static sw_status open_query(const ledger_page *page, const char *name, int64_t position, sqlite3_stmt **query,
                            sw_error *error)
{
    SW_TRY(sw_sql_reuse(page->document.store, QUERIES, name, query, error));
    sw_sql_bind_int(*query, ":key", page->key);
    sw_sql_bind_int(*query, ":position", position);
    sw_sql_bind_int(*query, ":good", page->good);
    sw_sql_bind_int(*query, ":limit", page->limit);
    sw_sql_bind_int(*query, ":most_readers", MOST_READERS);
    return SW_OK;
}

static sw_status put_list(const ledger_page *page, const char *name, int64_t position, sw_error *error)
{
    sw_json *json = page->document.json;
    sqlite3_stmt *query = NULL;
    SW_TRY(open_query(page, name, position, &query, error));
    sw_json_array(json, name);
    while (sw_sql_next(query, error)) {
        sw_json_object(json, NULL);
        sw_json_columns(json, query);
        sw_json_object_end(json);
    }
    sw_json_array_end(json);
    return error->status;
}

/* Another write of the target, or null. */
static sw_status put_reference(const ledger_page *page, const char *name, sqlite3_stmt *query, sw_error *error)
{
    sw_json *json = page->document.json;
    if (!sw_sql_next(query, error)) {
        sw_json_text(json, name, NULL);
        return error->status;
    }
    sw_json_object(json, name);
    sw_json_columns(json, query);
    sw_json_object_end(json);
    sqlite3_reset(query);
    return SW_OK;
}

static sw_status put_last_good(ledger_page *page, int64_t position, sw_error *error)
{
    sqlite3_stmt *query = NULL;
    SW_TRY(open_query(page, "last_good", position, &query, error));
    sw_sql_bind_int(query, ":before", position - 1);
    sw_sql_bind_int(query, ":searched", page->searched);
    while (sw_sql_next(query, error))
        page->good = sw_sql_int(query, 0);
    SW_TRY(error->status);
    page->searched = position;
    sw_sql_bind_int(query, ":before", page->good);
    sw_sql_bind_int(query, ":searched", sw_sum(page->good, -1));
    return put_reference(page, "last_good", query, error);
}

static sw_status put_damage(ledger_page *page, int64_t position, sw_error *error)
{
    sqlite3_stmt *healer = NULL;
    sw_json_object(page->document.json, "damage");
    SW_TRY(put_last_good(page, position, error));
    SW_TRY(put_list(page, "changed_settings", position, error));
    SW_TRY(put_list(page, "readers", position, error));
    SW_TRY(open_query(page, "healed_by", position, &healer, error));
    SW_TRY(put_reference(page, "healed_by", healer, error));
    sw_json_object_end(page->document.json);
    return SW_OK;
}

static sw_status put_timeline(ledger_page *page, sw_error *error)
{
    enum {
        HAS_FINDINGS,
        DAMAGES,
        POSITION
    };
    sw_json *json = page->document.json;
    sqlite3_stmt *query = NULL;
    SW_TRY(open_query(page, "timeline", SW_UNKNOWN, &query, error));
    sw_json_array(json, "timeline");
    while (sw_sql_next(query, error)) {
        sw_json_object(json, NULL);
        put_columns(json, query, POSITION);
        if (sw_sql_int(query, HAS_FINDINGS))
            SW_TRY(put_list(page, "findings", sw_sql_int(query, POSITION), error));
        else
            sw_json_raw(json, "findings", "[]");
        if (sw_sql_int(query, DAMAGES))
            SW_TRY(put_damage(page, sw_sql_int(query, POSITION), error));
        else
            sw_json_text(json, "damage", NULL);
        sw_json_object_end(json);
    }
    sw_json_array_end(json);
    return error->status;
}

static sw_status put_targets(ledger_page *page, sw_error *error)
{
    sw_json *json = page->document.json;
    g_autoptr(sqlite3_stmt) query = NULL;
    SW_TRY(sw_document_prepare(&page->document, "targets", &query, error));
    sw_json_array(json, "targets");
    while (sw_sql_next(query, error)) {
        page->key = sw_sql_int(query, 0);
        page->good = SW_UNKNOWN;
        page->searched = 0;
        sw_json_object(json, NULL);
        put_columns(json, query, 1);
        SW_TRY(put_timeline(page, error));
        sw_json_object_end(json);
    }
    sw_json_array_end(json);
    return error->status;
}

static sw_status fill(ledger_page *page, const sw_selection *selection, char **json, sw_error *error)
{
    sw_document_set_text(&page->document, ":job", selection->job);
    sw_document_set_text(&page->document, ":target", selection->target);
    sw_document_set_int(&page->document, ":since", selection->since ? selection->since : SW_UNKNOWN);
    SW_TRY(sw_document_execute(&page->document, "tables", error));
    SW_TRY(put_targets(page, error));
    *json = sw_document_finish(&page->document);
    return SW_OK;
}

sw_status sw_writes(sw_store *store, const sw_selection *selection, int limit, char **json, sw_error *error)
{
    size_t runs = 0;
    SW_TRY(sw_select_runs(store, selection, &runs, error));
    ledger_page page = {.limit = limit};
    sw_status status = sw_document_open(&page.document, store, QUERIES, error);
    if (status == SW_OK)
        status = fill(&page, selection, json, error);
    sw_document_clear(&page.document);
    return status;
}
