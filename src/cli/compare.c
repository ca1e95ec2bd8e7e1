#include "cli/cli.h"
#include "engine/selection.h"
#include "report/document.h"
#include "report/layout.h"

#include <sparkwright/compare.h>
#include <string.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sw_ingest_summary, sw_ingest_summary_clear)

static bool names_stored_run(const cli_context *cli, const char *argument)
{
    return cli_value(cli, "db") && !g_file_test(argument, G_FILE_TEST_EXISTS) && !g_str_equal(argument, "-") &&
           !strpbrk(argument, ":/");
}

/* The latest run of a log, or the stored run with that id. */
static sw_status resolve(cli_context *cli, const char *argument, char **run_id, sw_error *error)
{
    const char *logs[] = {names_stored_run(cli, argument) ? NULL : argument, NULL};
    bool first = !cli->store;
    g_auto(sw_ingest_summary) ingested = {0};
    if (first)
        SW_TRY(cli_open(cli, logs, error));
    else if (*logs)
        SW_TRY(cli_ingest(cli, logs, &ingested, error));
    sw_selection selection = {.job = cli_value(cli, "job"), .run = *logs ? NULL : argument};
    if (*logs)
        selection.run_ids = (const char *const *)(first ? cli->ingested.run_ids : ingested.run_ids);
    size_t count = 0;
    SW_TRY(sw_select_runs(cli->store, &selection, &count, error));
    if (count == 0)
        return sw_fail(error, SW_ERROR_USAGE, "%s: %s", argument,
                       selection.job ? "no run of that job" : "no such log, and no such run in the store");
    return cli_pick_run(cli, run_id, error);
}

/* The latest selected run, and the one that it follows. */
static sw_status pick_last_two(cli_context *cli, char **before, char **after, sw_error *error)
{
    size_t count = 0;
    g_autofree char *named = NULL;
    if (cli->argument_count && names_stored_run(cli, cli->arguments[0]))
        SW_TRY(resolve(cli, cli->arguments[0], &named, error));
    else
        SW_TRY(cli_open(cli, cli->arguments, error));
    g_autoptr(sqlite3_stmt) query = NULL;
    SW_TRY(sw_sql_prepare(cli->store, "reports/compare/queries.sql", "last_two", &query, error));
    sw_sql_bind_int(query, ":of_logs", cli->ingested.run_count > 0);
    for (; sw_sql_next(query, error); count++)
        *(count ? before : after) = g_strdup(sw_sql_text(query, 0));
    SW_TRY(error->status);
    if (count < 2)
        return sw_fail(error, SW_ERROR_USAGE, "there is no earlier run to compare with; name two logs or two runs");
    return SW_OK;
}

static sw_status run(cli_context *cli, sw_error *error)
{
    g_autofree char *before = NULL;
    g_autofree char *after = NULL;
    if (cli->argument_count > 2)
        return sw_fail(error, SW_ERROR_USAGE, "compare takes two runs, and was given %zu", cli->argument_count);
    if (cli->argument_count == 2) {
        SW_TRY(resolve(cli, cli->arguments[0], &before, error));
        SW_TRY(resolve(cli, cli->arguments[1], &after, error));
    } else {
        SW_TRY(pick_last_two(cli, &before, &after, error));
    }
    g_autofree char *json = NULL;
    bool as_json = cli_format_is(cli, "json");
    SW_TRY(sw_compare(cli->store, before, after, as_json || cli_flag(cli, "all") ? 0 : 8, &json, error));
    if (!as_json)
        return sw_layout_fill(cli->out, &cli->style, "reports/compare/compare.txt", json, error);
    g_string_append(cli->out, json);
    return SW_OK;
}

static const cli_option options[] = {
    {.name = "all", .help = "list every query, stage and setting, not only those that changed most"},
    {0},
};

CLI_COMMAND(.name = "compare", .arguments = "[BEFORE] [AFTER]", .summary = "say what changed between two runs",
            .description =
                "Matches the queries and stages of two runs by their structure, and says what changed: time, "
                "data, settings, plans and findings. Each run is a log or, with --db, the id of a stored "
                "run. Given fewer than two, it compares the latest run with the one before it.",
            .examples = "# Two logs\nsparkwright compare monday.zstd tuesday.zstd\n"
                        "# A job's last two runs\nsparkwright compare --db spark.db --job orders_daily\n"
                        "# A new log against a stored run\n"
                        "sparkwright compare --db spark.db application_1767225600000_0042 today.zstd",
            .formats = "text json", .shared = CLI_STORE | CLI_JOB | CLI_OUTPUT, .options = options, .run = run);
