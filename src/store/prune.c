#include "store/sql.h"

#include <sparkwright/prune.h>

#define QUERIES "src/store/prune.sql"

/* Keeps the journal small, and other writers from waiting long. */
enum {
    TASKS_A_TRANSACTION = 500000
};

static sw_status run_on(sw_store *store, const char *name, int64_t run, sw_error *error)
{
    sqlite3_stmt *query = NULL;
    SW_TRY(sw_sql_reuse(store, QUERIES, name, &query, error));
    sw_sql_bind_int(query, ":run", run);
    return sw_sql_run(query, error);
}

/* Prunes the runs after `run`, and moves it on: to SW_UNKNOWN once there are no more. */
static sw_status prune_some(sw_store *store, int64_t before, int64_t *run, sw_prune_summary *summary, sw_error *error)
{
    sqlite3_stmt *next = NULL;
    SW_TRY(sw_sql_reuse(store, QUERIES, "next run", &next, error));
    sw_sql_bind_int(next, ":before", before);
    for (int64_t enough = summary->tasks + TASKS_A_TRANSACTION; summary->tasks < enough; summary->runs++) {
        sw_sql_bind_int(next, ":after", *run);
        *run = SW_UNKNOWN;
        while (sw_sql_next(next, error))
            *run = sw_sql_int(next, 0);
        if (*run == SW_UNKNOWN)
            return error->status;
        SW_TRY(run_on(store, "drop tasks", *run, error));
        summary->tasks += sqlite3_changes(sw_store_db(store));
        SW_TRY(run_on(store, "mark", *run, error));
    }
    return SW_OK;
}

sw_status sw_prune(sw_store *store, int64_t before, sw_prune_summary *summary, sw_error *error)
{
    *summary = (sw_prune_summary){0};
    for (int64_t run = 0; run != SW_UNKNOWN;) {
        SW_TRY(sw_store_begin(store, error));
        SW_TRY(sw_store_end(store, prune_some(store, before, &run, summary, error), error));
    }
    return SW_OK;
}

sw_status sw_shrink(sw_store *store, sw_error *error)
{
    return sw_sql_script(store, "VACUUM", error);
}
