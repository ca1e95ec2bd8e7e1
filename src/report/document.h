/* Builds a JSON document from the named queries of an embedded SQL file. */
#ifndef SW_REPORT_DOCUMENT_H
#define SW_REPORT_DOCUMENT_H

#include "base/json.h"
#include "store/sql.h"

typedef struct {
    sw_store *store;
    const char *file; /* of the queries that follow */
    GString *text;
    sw_json *json; /* writes the members of the document */
    GHashTable *parameters;
    bool in_snapshot;
} sw_document;

/* Until it is cleared, the document sees one state of the store. Clearing drops the temporary tables that it made. */
sw_status sw_document_open(sw_document *document, sw_store *store, const char *file, sw_error *error);
void sw_document_clear(sw_document *document);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sw_document, sw_document_clear)

/* Sets a parameter such as ":run" for the queries that follow. One that is not set, or is SW_UNKNOWN, is NULL. */
void sw_document_set_int(sw_document *document, const char *parameter, int64_t value);
void sw_document_set_real(sw_document *document, const char *parameter, double value);
void sw_document_set_text(sw_document *document, const char *parameter, const char *value);

/* Sets a parameter to the row id of a run. */
sw_status sw_document_set_run(sw_document *document, const char *parameter, const char *run_id, sw_error *error);

sw_status sw_document_prepare(sw_document *document, const char *name, sqlite3_stmt **query, sw_error *error);

/* Runs every statement under a name, for what it does to temporary tables. */
sw_status sw_document_execute(sw_document *document, const char *name, sw_error *error);

/* Adds a member with the query's name: an object for its first row (null without one), or an array of all. */
sw_status sw_document_row(sw_document *document, const char *name, sw_error *error);
sw_status sw_document_rows(sw_document *document, const char *name, sw_error *error);

/* Adds each column of the query's first row as a member. */
sw_status sw_document_members(sw_document *document, const char *name, sw_error *error);

/* Ends the document. Free the text with g_free. */
char *sw_document_finish(sw_document *document);

#endif
