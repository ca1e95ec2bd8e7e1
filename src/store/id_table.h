/* A set of ids that SQL sees as a table of one column. Unlike a temporary table, it tells the planner how small it is.
 */
#ifndef SW_STORE_ID_TABLE_H
#define SW_STORE_ID_TABLE_H

#include "store/sql.h"

/* Gives the table's ids: an empty array of int64_t that the store owns, to be kept ascending. `column` is a literal. */
GArray *sw_id_table_new(sw_store *store, const char *name, const char *column);

/* Replaces `ids` by the first column of a query, which may read their table. */
sw_status sw_ids_fill(GArray *ids, sqlite3_stmt *query, sw_error *error);

bool sw_ids_contain(const GArray *ids, int64_t id);

#endif
