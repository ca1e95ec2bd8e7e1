/* A query's result as a table, JSON or CSV. */
#ifndef SW_REPORT_ROWS_H
#define SW_REPORT_ROWS_H

#include "report/terminal.h"
#include "store/sql.h"

/* Called when `out` has grown large, and may empty it. Returning false ends the query. */
typedef bool (*sw_drain)(void *context);

sw_status sw_rows_put_table(GString *out, const sw_style *style, sqlite3_stmt *query, sw_error *error);

/* One array of objects. */
sw_status sw_rows_put_json(GString *out, sqlite3_stmt *query, sw_drain drain, void *context, sw_error *error);
sw_status sw_rows_put_csv(GString *out, sqlite3_stmt *query, sw_drain drain, void *context, sw_error *error);

#endif
