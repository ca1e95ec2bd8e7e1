#include "store/guard.h"

enum {
    STEPS_BETWEEN_LOOKS = 200
};

static bool is_harmless_pragma(const char *name, const char *argument)
{
    static const char *const listings[] = {"table_info",      "table_xinfo", "table_list",
                                           "integrity_check", "quick_check", NULL};
    static const char *const values[] = {"user_version", "application_id", "page_count", "page_size", NULL};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_strv_contains(listings, lower) || (!argument && g_strv_contains(values, lower));
}

/* Changes to rows are refused by sw_prepare_reading. These are what SQLite counts as read-only all the same. */
static int authorize(void *data G_GNUC_UNUSED, int action, const char *first, const char *second,
                     const char *database G_GNUC_UNUSED, const char *trigger G_GNUC_UNUSED)
{
    switch (action) {
    case SQLITE_ATTACH:
    case SQLITE_DETACH:
    case SQLITE_TRANSACTION:
    case SQLITE_SAVEPOINT:
        return SQLITE_DENY;
    case SQLITE_PRAGMA:
        return is_harmless_pragma(first, second) ? SQLITE_OK : SQLITE_DENY;
    case SQLITE_FUNCTION:
        return g_str_equal(second, "load_extension") || g_str_equal(second, "fts3_tokenizer") ? SQLITE_DENY : SQLITE_OK;
    default:
        return SQLITE_OK;
    }
}

static int look_at_clock(void *data)
{
    sw_guard *guard = data;
    guard->expired = g_get_monotonic_time() / 1000 > guard->deadline;
    return guard->expired;
}

void sw_guard_start(sw_guard *guard, sw_store *store, int64_t time_limit_ms)
{
    *guard = (sw_guard){sw_store_db(store), g_get_monotonic_time() / 1000 + time_limit_ms, false};
    sqlite3_set_authorizer(guard->db, authorize, NULL);
    if (time_limit_ms)
        sqlite3_progress_handler(guard->db, STEPS_BETWEEN_LOOKS, look_at_clock, guard);
}

void sw_guard_clear(sw_guard *guard)
{
    if (!guard->db)
        return;
    sqlite3_set_authorizer(guard->db, NULL, NULL);
    sqlite3_progress_handler(guard->db, 0, NULL, NULL);
    guard->db = NULL;
}

sw_status sw_prepare_reading(sw_store *store, const char *sql, sqlite3_stmt **query, sw_error *error)
{
    sqlite3 *db = sw_store_db(store);
    const char *rest = NULL;
    int code = sqlite3_prepare_v2(db, sql, -1, query, &rest);
    if (code == SQLITE_AUTH || (*query && (!sqlite3_stmt_readonly(*query) || sqlite3_column_count(*query) == 0)))
        return sw_fail(error, SW_ERROR_INPUT, "only a statement that reads the store is allowed");
    if (code != SQLITE_OK)
        return sw_fail(error, SW_ERROR_INPUT, "%s", sqlite3_errmsg(db));
    if (!*query)
        return sw_fail(error, SW_ERROR_INPUT, "there is no statement");
    g_autoptr(sqlite3_stmt) second = NULL;
    if (sqlite3_prepare_v2(db, rest, -1, &second, NULL) != SQLITE_OK || second)
        return sw_fail(error, SW_ERROR_INPUT, "only one statement is allowed");
    return SW_OK;
}
