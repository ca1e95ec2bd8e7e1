#ifndef SW_ENGINE_SELECTION_H
#define SW_ENGINE_SELECTION_H

#include "store/sql.h"

#include <sparkwright/check.h>

/* Fills the SQL table selected_run(run), and counts its rows. */
sw_status sw_select_runs(sw_store *store, const sw_selection *selection, size_t *count, sw_error *error);

/* Binds :run_name, :job, :target and :since, as far as a query has them. What is not selected by is NULL. */
void sw_selection_bind(sqlite3_stmt *query, const sw_selection *selection);

#endif
