#include "base/units.h"
#include "cli/cli.h"

#include <sparkwright/prune.h>

static sw_status run(cli_context *cli, sw_error *error)
{
    const char *path = cli_value(cli, "db");
    if (!path || !cli_flag(cli, "before") || cli->argument_count > 0)
        return sw_fail(error, SW_ERROR_USAGE,
                       "name a store and a date, as in: sparkwright prune --db spark.db --before 2026-01-01");
    int64_t before = 0;
    SW_TRY(cli_configure(cli, error));
    SW_TRY(cli_time(cli, "before", NULL, &before, error));
    SW_TRY(sw_store_open(path, SW_STORE_UPDATE, &cli->store, error));
    /* A user's rule may read the tasks, so it gets its turn while they are there. */
    SW_TRY(sw_judge(&cli->store, cli->config, error));
    sw_prune_summary summary;
    SW_TRY(sw_prune(cli->store, before, &summary, error));
    if (cli_flag(cli, "shrink"))
        SW_TRY(sw_shrink(cli->store, error));
    sw_putf(cli->out, &cli->style, SW_PLAIN, "%s of %s dropped from %s",
            sw_format_counted(summary.tasks, "task", NULL).text, sw_format_counted(summary.runs, "run", NULL).text,
            path);
    g_string_append_c(cli->out, '\n');
    return SW_OK;
}

static const cli_option options[] = {
    {.name = "before", .value = "DATE", .help = "prune the runs that ended before a date, or an age such as 90d"},
    {.name = "shrink", .help = "give the room back to the file system, by writing the store anew"},
    {0},
};

CLI_COMMAND(.name = "prune", .arguments = "--db FILE --before DATE", .summary = "drop the task detail of old runs",
            .description =
                "Drops the rows of the tasks view for old runs. Stage summaries, plans, the write ledger and "
                "findings stay, so rules and weekly reports say the same as before. Later runs reuse the "
                "room.",
            .examples = "# Keep three months of tasks\nsparkwright prune --db spark.db --before 90d",
            .shared = CLI_STORE, .options = options, .run = run);
