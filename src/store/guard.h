/* Running SQL that somebody else wrote: it may read the store, and do nothing else. */
#ifndef SW_STORE_GUARD_H
#define SW_STORE_GUARD_H

#include "store/sql.h"

typedef struct {
    sqlite3 *db;
    int64_t deadline;
    bool expired;
} sw_guard;

/* Until the guard is cleared, nothing on the store attaches a file or changes a setting. A limit of 0 is none. */
void sw_guard_start(sw_guard *guard, sw_store *store, int64_t time_limit_ms);
void sw_guard_clear(sw_guard *guard);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sw_guard, sw_guard_clear)

/* Prepares one statement that only reads. The message of a failure is the cause alone. */
sw_status sw_prepare_reading(sw_store *store, const char *sql, sqlite3_stmt **query, sw_error *error);

#endif
