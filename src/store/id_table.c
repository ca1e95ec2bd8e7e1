#include "store/id_table.h"

#include <stdlib.h>

typedef struct {
    const char *column;
    GArray *ids;
} id_set;

typedef struct {
    sqlite3_vtab base;
    const GArray *ids;
} id_table;

typedef struct {
    sqlite3_vtab_cursor base;
    const int64_t *at, *end;
} id_cursor;

static int compare_ids(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

static const int64_t *find(const GArray *ids, int64_t id)
{
    return ids->len ? bsearch(&id, ids->data, ids->len, sizeof id, compare_ids) : NULL;
}

bool sw_ids_contain(const GArray *ids, int64_t id)
{
    return find(ids, id) != NULL;
}

static int connect_table(sqlite3 *db, void *data, int count G_GNUC_UNUSED, const char *const *arguments G_GNUC_UNUSED,
                         sqlite3_vtab **result, char **message G_GNUC_UNUSED)
{
    const id_set *set = data;
    g_autofree char *declaration = g_strdup_printf("CREATE TABLE ids (%s INTEGER)", set->column);
    int code = sqlite3_declare_vtab(db, declaration);
    if (code != SQLITE_OK)
        return code;
    id_table *table = g_new0(id_table, 1);
    table->ids = set->ids;
    *result = &table->base;
    return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *table)
{
    g_free(table);
    return SQLITE_OK;
}

/* A scan is always claimed to be one row, so that the planner starts from here and reaches the rest by their keys. */
static int plan_scan(sqlite3_vtab *table G_GNUC_UNUSED, sqlite3_index_info *plan)
{
    plan->estimatedRows = 1;
    plan->estimatedCost = 2;
    for (int i = 0; i < plan->nConstraint && !plan->idxNum; i++) {
        if (plan->aConstraint[i].usable && plan->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_EQ &&
            plan->aConstraint[i].iColumn == 0) {
            plan->aConstraintUsage[i].argvIndex = plan->idxNum = 1;
            plan->estimatedCost = 1;
        }
    }
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table G_GNUC_UNUSED, sqlite3_vtab_cursor **cursor)
{
    *cursor = g_malloc0(sizeof(id_cursor));
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *cursor)
{
    g_free(cursor);
    return SQLITE_OK;
}

static int start_scan(sqlite3_vtab_cursor *base, int is_lookup, const char *name G_GNUC_UNUSED, int count G_GNUC_UNUSED,
                      sqlite3_value **values)
{
    id_cursor *cursor = (id_cursor *)base;
    const GArray *ids = ((id_table *)base->pVtab)->ids;
    cursor->at = is_lookup ? find(ids, sqlite3_value_int64(values[0])) : (const int64_t *)ids->data;
    cursor->end = cursor->at ? cursor->at + (is_lookup ? 1 : ids->len) : NULL;
    return SQLITE_OK;
}

static int advance(sqlite3_vtab_cursor *cursor)
{
    ((id_cursor *)cursor)->at++;
    return SQLITE_OK;
}

static int at_end(sqlite3_vtab_cursor *cursor)
{
    return ((id_cursor *)cursor)->at == ((id_cursor *)cursor)->end;
}

static int read_column(sqlite3_vtab_cursor *cursor, sqlite3_context *result, int column G_GNUC_UNUSED)
{
    sqlite3_result_int64(result, *((id_cursor *)cursor)->at);
    return SQLITE_OK;
}

static int read_rowid(sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid)
{
    *rowid = *((id_cursor *)cursor)->at;
    return SQLITE_OK;
}

static void free_set(void *set)
{
    g_array_unref(((id_set *)set)->ids);
    g_free(set);
}

GArray *sw_id_table_new(sw_store *store, const char *name, const char *column)
{
    static const sqlite3_module module = {
        .xConnect = connect_table,
        .xBestIndex = plan_scan,
        .xDisconnect = disconnect_table,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = start_scan,
        .xNext = advance,
        .xEof = at_end,
        .xColumn = read_column,
        .xRowid = read_rowid,
    };
    id_set *set = g_new(id_set, 1);
    *set = (id_set){column, g_array_new(FALSE, FALSE, sizeof(int64_t))};
    sqlite3_create_module_v2(sw_store_db(store), name, &module, set, free_set);
    return set->ids;
}

sw_status sw_ids_fill(GArray *ids, sqlite3_stmt *query, sw_error *error)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(int64_t));
    while (sw_sql_next(query, error)) {
        int64_t id = sw_sql_int(query, 0);
        g_array_append_val(found, id);
    }
    g_array_sort(found, compare_ids);
    g_array_set_size(ids, 0);
    for (guint i = 0; i < found->len; i++)
        if (i == 0 || g_array_index(found, int64_t, i) != g_array_index(found, int64_t, i - 1))
            g_array_append_val(ids, g_array_index(found, int64_t, i));
    return error->status;
}
