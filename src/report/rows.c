#include "report/rows.h"

#include "base/json.h"
#include "report/escape.h"

enum {
    DRAINED_FROM = 1 << 16
};

static bool is_number(sqlite3_stmt *query, int column)
{
    return sqlite3_column_type(query, column) == SQLITE_INTEGER || sqlite3_column_type(query, column) == SQLITE_FLOAT;
}

sw_status sw_rows_put_table(GString *out, const sw_style *style, sqlite3_stmt *query, sw_error *error)
{
    int columns = sqlite3_column_count(query);
    bool more = sw_sql_next(query, error);
    g_autofree char *alignments = g_strnfill((gsize)columns, 'l');
    for (int i = 0; more && i < columns; i++)
        alignments[i] = is_number(query, i) ? 'r' : 'l';
    g_autoptr(sw_grid) grid = sw_grid_new(alignments);
    for (int i = 0; i < columns; i++)
        sw_grid_cell(grid, SW_BOLD, sqlite3_column_name(query, i));
    for (; more; more = sw_sql_next(query, error))
        for (int i = 0; i < columns; i++)
            sw_grid_cell(grid, SW_PLAIN, sw_sql_text(query, i));
    SW_TRY(error->status);
    /* What was asked for by name is never cut short. */
    sw_grid_put(out, &(sw_style){style->colour, 0}, 0, grid);
    return SW_OK;
}

sw_status sw_rows_put_json(GString *out, sqlite3_stmt *query, sw_drain drain, void *context, sw_error *error)
{
    bool first = true;
    for (; (out->len < DRAINED_FROM || drain(context)) && sw_sql_next(query, error); first = false) {
        g_autoptr(sw_json) json = sw_json_new(g_string_append(out, first ? "[" : ",\n "), false);
        sw_json_object(json, NULL);
        for (int i = 0; i < sqlite3_column_count(query); i++)
            sw_json_column(json, sqlite3_column_name(query, i), query, i);
        sw_json_object_end(json);
    }
    SW_TRY(error->status);
    g_string_append(out, first ? "[]\n" : "]\n");
    return SW_OK;
}

sw_status sw_rows_put_csv(GString *out, sqlite3_stmt *query, sw_drain drain, void *context, sw_error *error)
{
    int columns = sqlite3_column_count(query);
    for (int i = 0; i < columns; i++) {
        sw_put_csv(out, sqlite3_column_name(query, i));
        g_string_append_c(out, i + 1 < columns ? ',' : '\n');
    }
    while ((out->len < DRAINED_FROM || drain(context)) && sw_sql_next(query, error)) {
        for (int i = 0; i < columns; i++) {
            if (is_number(query, i))
                g_string_append(out, sw_sql_text(query, i));
            else
                sw_put_csv(out, sw_sql_text(query, i));
            g_string_append_c(out, i + 1 < columns ? ',' : '\n');
        }
    }
    return error->status;
}
