/* From --db and LOG... to a store that is judged, and the runs that were asked for. */
#include "base/names.h"
#include "cli/frame.h"
#include "engine/config.h"
#include "engine/selection.h"

#include <string.h>

#define QUERIES "src/engine/selection.sql"

enum {
    MOST_THREADS = 256,
    READER_PATIENCE_MS = 500,
};

sw_status cli_configure(cli_context *cli, sw_error *error)
{
    if (cli->config)
        return SW_OK;
    const char *named = cli_value(cli, "config");
    g_autofree char *found = named ? NULL : sw_config_find(".");
    g_autofree char *here = g_canonicalize_filename(".", NULL);
    g_autofree char *folder = found ? g_path_get_dirname(found) : NULL;
    const char *path = named ? named : found && g_str_equal(folder, here) ? strrchr(found, '/') + 1 : found;
    return sw_config_load(path, cli_values(cli, "rules"), &cli->config, error);
}

static bool show_progress(const sw_ingest_progress *progress, void *bar)
{
    cli_progress_show(bar, progress);
    return !cli_interrupted();
}

static void show_problem(const char *message, void *bar)
{
    cli_progress_erase(bar);
    /* Ctrl-C also ends whatever feeds a pipe, which then looks like a log that is cut off. */
    if (!cli_interrupted())
        cli_warn("%s", message);
}

sw_status cli_ingest(cli_context *cli, const char *const *logs, sw_ingest_summary *summary, sw_error *error)
{
    int64_t threads = 0;
    SW_TRY(cli_count(cli, "threads", &threads, error));
    cli_progress bar = {.started_at = g_get_monotonic_time()};
    sw_ingest_options options = {.threads = (int)MIN(threads, MOST_THREADS),
                                 .on_progress = show_progress,
                                 .on_problem = show_problem,
                                 .context = &bar};
    cli_defer_interrupts();
    sw_status status = sw_ingest(cli->store, logs, g_strv_length((char **)logs), &options, summary, error);
    cli_allow_interrupts();
    cli_progress_erase(&bar);
    SW_TRY(status);
    if (cli_interrupted())
        return sw_fail(error, SW_ERROR_CANCELLED, "interrupted");
    if (summary->run_count == 0)
        return sw_fail(error, SW_ERROR_INPUT,
                       "no Spark event log could be read (Spark writes one where spark.eventLog.enabled is true)");
    cli->inconclusive = cli->inconclusive || summary->logs_unreadable > 0 || summary->runs_incomplete > 0;
    return sw_judge(&cli->store, cli->config, error);
}

/* Findings are kept up to date in a store that can be written. One that cannot, or that an ingest holds, is still read.
 */
static sw_status open_existing(cli_context *cli, const char *path, sw_error *error)
{
    if (sw_store_open(path, SW_STORE_UPDATE, &cli->store, error) == SW_OK) {
        sw_store_set_patience(cli->store, READER_PATIENCE_MS);
        sw_status status = sw_judge(&cli->store, cli->config, error);
        sw_store_set_patience(cli->store, SW_WRITER_PATIENCE_MS);
        if (status == SW_OK || sqlite3_errcode(sw_store_db(cli->store)) != SQLITE_BUSY)
            return status;
        sw_store_close(cli->store);
    }
    SW_TRY(sw_store_open(path, SW_STORE_READ, &cli->store, error));
    return sw_judge(&cli->store, cli->config, error);
}

/* Fails if the store has no such name at all, so that a slip of the finger is never a pass. */
static sw_status check_name(cli_context *cli, const char *kind, const char *typed, sw_selection alone, sw_error *error)
{
    size_t count = 0;
    SW_TRY(sw_select_runs(cli->store, &alone, &count, error));
    if (count > 0)
        return SW_OK;
    g_autoptr(sqlite3_stmt) query = NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    SW_TRY(sw_sql_prepare(cli->store, QUERIES, kind, &query, error));
    while (sw_sql_next(query, error))
        g_ptr_array_add(names, g_strdup(sw_sql_text(query, 0)));
    SW_TRY(error->status);
    g_ptr_array_add(names, NULL);
    g_autofree char *fault = sw_unknown_name(kind, typed, (const char *const *)names->pdata);
    return sw_fail(error, SW_ERROR_USAGE, "%s", fault);
}

static sw_status select_runs(cli_context *cli, sw_error *error)
{
    const sw_selection *selection = &cli->selection;
    size_t count = 0;
    SW_TRY(sw_select_runs(cli->store, selection, &count, error));
    if (count > 0)
        return SW_OK;
    if (selection->run)
        SW_TRY(check_name(cli, "run", selection->run, (sw_selection){.run = selection->run}, error));
    if (selection->job)
        SW_TRY(check_name(cli, "job", selection->job, (sw_selection){.job = selection->job}, error));
    if (selection->target)
        SW_TRY(check_name(cli, "target", selection->target, (sw_selection){.target = selection->target}, error));
    return sw_select_runs(cli->store, selection, &count, error);
}

sw_status cli_open(cli_context *cli, const char *const *logs, sw_error *error)
{
    const char *path = cli_value(cli, "db");
    bool has_logs = logs && *logs;
    if (!path && !has_logs)
        return sw_fail(error, SW_ERROR_USAGE, "name a log, or a store with --db; see sparkwright %s --help",
                       cli->command->name);
    SW_TRY(cli_configure(cli, error));
    unsigned shared = cli->command->shared;
    cli->selection.run = shared & CLI_RUN ? cli_value(cli, "run") : NULL;
    cli->selection.job = shared & CLI_JOB ? cli_value(cli, "job") : NULL;
    cli->selection.target = shared & CLI_TARGET ? cli_value(cli, "target") : NULL;
    if (shared & CLI_SINCE)
        SW_TRY(cli_time(cli, "since", NULL, &cli->selection.since, error));
    if (has_logs) {
        SW_TRY(sw_store_open_for_ingest(path, &cli->store, error));
        SW_TRY(cli_ingest(cli, logs, &cli->ingested, error));
        cli->selection.run_ids = (const char *const *)cli->ingested.run_ids;
    } else {
        SW_TRY(open_existing(cli, path, error));
    }
    return select_runs(cli, error);
}

sw_status cli_pick_run(cli_context *cli, char **run_id, sw_error *error)
{
    g_autoptr(sqlite3_stmt) query = NULL;
    SW_TRY(sw_sql_prepare(cli->store, QUERIES, "latest", &query, error));
    if (!sw_sql_next(query, error))
        return error->status != SW_OK ? error->status : sw_fail(error, SW_ERROR_USAGE, "no run is selected");
    *run_id = g_strdup(sw_sql_text(query, 0));
    if (sw_sql_int(query, 4) > 1)
        cli_note("the latest of %s runs is %s (%s, %s); --run picks another",
                 sw_format_count(sw_sql_int(query, 4)).text, sw_sql_text(query, 1), sw_sql_text(query, 2),
                 sw_format_time(sw_sql_int(query, 3), NULL).text);
    return SW_OK;
}
