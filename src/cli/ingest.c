#include "base/units.h"
#include "cli/cli.h"

static sw_status run(cli_context *cli, sw_error *error)
{
    if (!cli_flag(cli, "db") || cli->argument_count == 0)
        return sw_fail(error, SW_ERROR_USAGE, "name a store and logs, as in: sparkwright ingest --db spark.db LOG...");
    SW_TRY(cli_open(cli, cli->arguments, error));
    const sw_ingest_summary *summary = &cli->ingested;
    sw_putf(cli->out, &cli->style, SW_PLAIN, "%s stored in %s: %s read, %s unchanged, %s unreadable, %s incomplete",
            sw_format_counted(summary->runs_stored, "run", NULL).text, cli_value(cli, "db"),
            sw_format_counted(summary->logs_read, "log", NULL).text, sw_format_count(summary->logs_unchanged).text,
            sw_format_count(summary->logs_unreadable).text, sw_format_count(summary->runs_incomplete).text);
    g_string_append_c(cli->out, '\n');
    return SW_OK;
}

CLI_COMMAND(.name = "ingest", .arguments = "--db FILE LOG...", .summary = "store logs, to judge and query them later",
            .description =
                "Stores logs and judges them, without printing findings. Reading a log again changes nothing, and "
                "a log that grew is brought up to date. Exit 3 says that a log was unreadable, damaged or cut off.",
            .examples = "# Keep a folder's history\nsparkwright ingest --db spark.db /var/log/spark-events\n"
                        "# Then ask about it\nsparkwright check --db spark.db --since 7d",
            .shared = CLI_STORE, .run = run);
