#include "base/units.h"
#include "cli/cli.h"
#include "store/sql.h"

#include <sparkwright/merge.h>

static sw_status run(cli_context *cli, sw_error *error)
{
    const char *path = cli_value(cli, "db");
    if (!path || cli->argument_count == 0)
        return sw_fail(error, SW_ERROR_USAGE, "name the stores, as in: sparkwright merge --db all.db east.db west.db");
    SW_TRY(cli_configure(cli, error));
    /* A wrong name is found before anything is changed. */
    for (size_t i = 0; i < cli->argument_count; i++) {
        g_autoptr(sw_store) other = NULL;
        SW_TRY(sw_store_open(cli->arguments[i], SW_STORE_READ, &other, error));
    }
    SW_TRY(sw_store_open(path, SW_STORE_CREATE, &cli->store, error));
    sw_merge_summary summary = {0};
    for (size_t i = 0; i < cli->argument_count; i++)
        SW_TRY(sw_merge(cli->store, cli->arguments[i], &summary, error));
    SW_TRY(sw_judge(&cli->store, cli->config, error));
    sw_putf(cli->out, &cli->style, SW_PLAIN, "%s stored in %s from %s; %s already there",
            sw_format_counted(summary.runs_stored, "run", NULL).text, path,
            sw_format_counted((int64_t)cli->argument_count, "store", NULL).text,
            sw_format_count(summary.runs_seen - summary.runs_stored).text);
    g_string_append_c(cli->out, '\n');
    return SW_OK;
}

CLI_COMMAND(.name = "merge", .arguments = "--db FILE STORE...", .summary = "join stores into one",
            .description = "Copies the runs of each STORE into --db, which is made if it is missing, and judges them "
                           "together. In any order, and however often, the result is that of one ingest of all their "
                           "logs. Each STORE is only read.",
            .examples = "# One history from two regions\nsparkwright merge --db all.db east.db west.db",
            .shared = CLI_STORE, .run = run);
