#include "base/names.h"
#include "cli/cli.h"
#include "report/rows.h"
#include "store/guard.h"

#include <string.h>

static bool drain(void *cli)
{
    return cli_flush(cli);
}

/* Adds the nearest name to SQLite's "no such table" and "no such column". */
static sw_status explain_fault(sw_store *store, const char *sql, sw_error *error)
{
    g_autofree char *cause = g_strdup(error->message);
    bool table = g_str_has_prefix(cause, "no such table: ");
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (table || g_str_has_prefix(cause, "no such column: ")) {
        g_autoptr(sqlite3_stmt) query = NULL;
        SW_TRY(sw_sql_prepare(store, "src/cli/query.sql", table ? "views" : "columns", &query, error));
        sw_sql_bind_text(query, ":sql", sql);
        while (sw_sql_next(query, error))
            g_ptr_array_add(names, g_strdup(sw_sql_text(query, 0)));
    }
    g_ptr_array_add(names, NULL);
    if (names->len == 1)
        return sw_fail(error, SW_ERROR_USAGE, "SQL: %s", cause);
    return sw_fail(error, SW_ERROR_USAGE, "SQL: %s; the nearest is %s", cause,
                   sw_nearest_name(strchr(cause, ':') + 2, (const char *const *)names->pdata));
}

static sw_status run(cli_context *cli, sw_error *error)
{
    if (cli->argument_count == 0)
        return sw_fail(error, SW_ERROR_USAGE, "give a statement, as in: sparkwright query \"SELECT * FROM runs\" LOG");
    const char *sql = cli->arguments[0];
    SW_TRY(cli_open(cli, cli->arguments + 1, error));
    g_auto(sw_guard) guard = {0};
    sw_guard_start(&guard, cli->store, 0);
    g_autoptr(sqlite3_stmt) query = NULL;
    if (sw_prepare_reading(cli->store, sql, &query, error) != SW_OK)
        return explain_fault(cli->store, sql, error);
    if (cli_format_is(cli, "json"))
        return sw_rows_put_json(cli->out, query, drain, cli, error);
    if (cli_format_is(cli, "csv"))
        return sw_rows_put_csv(cli->out, query, drain, cli, error);
    return sw_rows_put_table(cli->out, &cli->style, query, error);
}

CLI_COMMAND(
        .name = "query", .arguments = "SQL [LOG...]", .summary = "run read-only SQL on logs or a store",
        .description = "Runs one SQLite statement that only reads. The views are runs, jobs, stages, tasks, executors, "
                       "executions, operators, settings, scans, writes and findings.",
        .examples = "# The stages that ran longest\n"
                    "sparkwright query \"SELECT stage_id, run_time_ms FROM stages ORDER BY 2 DESC LIMIT 5\" app.zstd\n"
                    "# A view's columns\nsparkwright query --db spark.db \"PRAGMA table_info(writes)\"\n"
                    "# For a spreadsheet\nsparkwright query --db spark.db -o runs.csv \"SELECT * FROM runs\"",
        .formats = "text json csv", .shared = CLI_STORE | CLI_OUTPUT, .run = run);
