/* What cluster/ingest_on_spark.py runs on each executor. */
#include "cli/cli.h"

static void show_problem(const char *message, void *context G_GNUC_UNUSED)
{
    cli_warn("%s", message);
}

static sw_status run(cli_context *cli, sw_error *error)
{
    int64_t number = 0, shards = 0, threads = 1;
    SW_TRY(cli_count(cli, "number", &number, error));
    SW_TRY(cli_count(cli, "of", &shards, error));
    SW_TRY(cli_count(cli, "threads", &threads, error));
    if (!cli_flag(cli, "db") || cli->argument_count == 0 || number < 1 || number > shards || shards > UINT16_MAX)
        return sw_fail(error, SW_ERROR_USAGE,
                       "name a share, as in: sparkwright shard --number 1 --of 8 --db 1.db LOG...");
    SW_TRY(sw_store_open(cli_value(cli, "db"), SW_STORE_CREATE, &cli->store, error));
    sw_ingest_options options = {.threads = (int)MIN(threads, g_get_num_processors()),
                                 .shard = (unsigned)number - 1,
                                 .shards = (unsigned)shards,
                                 .on_problem = show_problem};
    SW_TRY(sw_ingest(cli->store, cli->arguments, cli->argument_count, &options, &cli->ingested, error));
    cli->inconclusive = cli->ingested.logs_unreadable > 0 || cli->ingested.runs_incomplete > 0;
    g_string_append_printf(cli->out, "%zu\n", cli->ingested.run_count);
    return SW_OK;
}

static const cli_option options[] = {
    {.name = "number", .value = "N", .help = "which share, from 1"},
    {.name = "of", .value = "N", .help = "how many shares there are"},
    {0},
};

CLI_COMMAND(.name = "shard", .arguments = "--number N --of N --db FILE LOG...", .hidden = true,
            .summary = "store one share of the logs, to be merged",
            .description = "Stores one share of the logs without judging it, and prints how many runs that is. The "
                           "shares of the same LOG arguments hold every log once.",
            .examples = "# The first half\nsparkwright shard --number 1 --of 2 --db 1.db s3://logs/spark",
            .shared = CLI_STORE, .options = options, .run = run);
