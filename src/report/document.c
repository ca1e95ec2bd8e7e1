#include "report/document.h"

#include "base/embedded.h"
#include "base/unknown.h"

#include <string.h>

#define HEADING "-- name: "

sw_status sw_document_open(sw_document *document, sw_store *store, const char *file, sw_error *error)
{
    *document = (sw_document){
        .store = store,
        .file = file,
        .text = g_string_new(NULL),
        .parameters = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_variant_unref),
    };
    document->json = sw_json_new(document->text, false);
    sw_json_object(document->json, NULL);
    SW_TRY(sw_sql_script(store, "SAVEPOINT document", error));
    document->in_snapshot = true;
    return SW_OK;
}

void sw_document_clear(sw_document *document)
{
    if (!document->store)
        return;
    if (document->in_snapshot)
        sqlite3_exec(sw_store_db(document->store), "ROLLBACK TO document; RELEASE document", NULL, NULL, NULL);
    sw_json_free(document->json);
    g_string_free(document->text, true);
    g_hash_table_unref(document->parameters);
}

static void set(sw_document *document, const char *parameter, GVariant *value)
{
    if (value)
        g_hash_table_insert(document->parameters, (char *)parameter, g_variant_ref_sink(value));
    else
        g_hash_table_remove(document->parameters, parameter);
}

void sw_document_set_int(sw_document *document, const char *parameter, int64_t value)
{
    set(document, parameter, value == SW_UNKNOWN ? NULL : g_variant_new_int64(value));
}

void sw_document_set_real(sw_document *document, const char *parameter, double value)
{
    set(document, parameter, g_variant_new_double(value));
}

void sw_document_set_text(sw_document *document, const char *parameter, const char *value)
{
    set(document, parameter, value ? g_variant_new_bytestring(value) : NULL);
}

sw_status sw_document_set_run(sw_document *document, const char *parameter, const char *run_id, sw_error *error)
{
    g_autoptr(sqlite3_stmt) query = NULL;
    SW_TRY(sw_sql_prepare(document->store, "reports/common/run.sql", NULL, &query, error));
    sw_sql_bind_text(query, ":run_id", run_id);
    if (!sw_sql_next(query, error)) {
        SW_TRY(error->status);
        return sw_fail(error, SW_ERROR_USAGE, "%s holds no run %s", sw_store_name(document->store), run_id);
    }
    sw_document_set_int(document, parameter, sw_sql_int(query, 0));
    return SW_OK;
}

static void bind_parameters(const sw_document *document, sqlite3_stmt *query)
{
    for (int i = 1; i <= sqlite3_bind_parameter_count(query); i++) {
        const char *parameter = sqlite3_bind_parameter_name(query, i);
        GVariant *value = g_hash_table_lookup(document->parameters, parameter);
        if (value && g_variant_is_of_type(value, G_VARIANT_TYPE_INT64))
            sw_sql_bind_int(query, parameter, g_variant_get_int64(value));
        else if (value && g_variant_is_of_type(value, G_VARIANT_TYPE_DOUBLE))
            sqlite3_bind_double(query, i, g_variant_get_double(value));
        else if (value)
            sw_sql_bind_text(query, parameter, g_variant_get_bytestring(value));
    }
}

sw_status sw_document_prepare(sw_document *document, const char *name, sqlite3_stmt **query, sw_error *error)
{
    SW_TRY(sw_sql_prepare(document->store, document->file, name, query, error));
    bind_parameters(document, *query);
    return SW_OK;
}

sw_status sw_document_execute(sw_document *document, const char *name, sw_error *error)
{
    g_autofree char *heading = g_strconcat(HEADING, name, "\n", NULL);
    const char *start = strstr(sw_embedded(document->file), heading);
    if (!start)
        return sw_fail(error, SW_ERROR_STORE, "%s has no query %s", document->file, name);
    const char *end = strstr(start + 1, HEADING);
    g_autofree char *script = g_strndup(start, end ? (size_t)(end - start) : strlen(start));
    sqlite3 *db = sw_store_db(document->store);
    for (const char *rest = script; *rest;) {
        g_autoptr(sqlite3_stmt) statement = NULL;
        if (sqlite3_prepare_v2(db, rest, -1, &statement, &rest) != SQLITE_OK)
            return sw_sql_fail(db, error);
        if (!statement)
            continue;
        bind_parameters(document, statement);
        SW_TRY(sw_sql_run(statement, error));
    }
    return SW_OK;
}

static void put_row(sw_json *json, const char *key, sqlite3_stmt *query)
{
    sw_json_object(json, key);
    sw_json_columns(json, query);
    sw_json_object_end(json);
}

sw_status sw_document_row(sw_document *document, const char *name, sw_error *error)
{
    g_autoptr(sqlite3_stmt) query = NULL;
    SW_TRY(sw_document_prepare(document, name, &query, error));
    if (sw_sql_next(query, error))
        put_row(document->json, name, query);
    else
        sw_json_raw(document->json, name, NULL);
    return error->status;
}

sw_status sw_document_members(sw_document *document, const char *name, sw_error *error)
{
    g_autoptr(sqlite3_stmt) query = NULL;
    SW_TRY(sw_document_prepare(document, name, &query, error));
    if (sw_sql_next(query, error))
        sw_json_columns(document->json, query);
    return error->status;
}

sw_status sw_document_rows(sw_document *document, const char *name, sw_error *error)
{
    g_autoptr(sqlite3_stmt) query = NULL;
    SW_TRY(sw_document_prepare(document, name, &query, error));
    sw_json_array(document->json, name);
    while (sw_sql_next(query, error))
        put_row(document->json, NULL, query);
    sw_json_array_end(document->json);
    return error->status;
}

char *sw_document_finish(sw_document *document)
{
    sw_json_object_end(document->json);
    return g_strconcat(document->text->str, "\n", NULL);
}
