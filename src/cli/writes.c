#include "cli/cli.h"
#include "report/writes_text.h"

#include <sparkwright/ledger.h>

enum {
    LATEST_WRITES = 20
};

static sw_status run(cli_context *cli, sw_error *error)
{
    SW_TRY(cli_open(cli, cli->arguments, error));
    bool as_json = cli_format_is(cli, "json");
    bool all = as_json || cli_flag(cli, "all");
    g_autofree char *json = NULL;
    SW_TRY(sw_writes(cli->store, &cli->selection, all ? 0 : LATEST_WRITES, &json, error));
    if (as_json)
        g_string_append(cli->out, json);
    else
        sw_writes_put_text(cli->out, &cli->style, json, all);
    return SW_OK;
}

static const cli_option options[] = {
    {.name = "all", .help = "list every write, not only a target's latest 20 and those with a warning or an error"},
    {0},
};

CLI_COMMAND(
        .name = "writes", .arguments = "[LOG...]",
        .summary = "show who wrote to each table or path, and with what effect",
        .description =
            "Prints each target's writes in order: the job, the mode in effect and why, rows, files and partitions, "
            "and the findings beside the write that caused them. After a damaging write it names the last good "
            "one, the settings that changed since, who read the damaged data and where they wrote it.",
        .examples = "# What happened to a table\nsparkwright writes --db spark.db --target orders\n"
                    "# What a job wrote this week\nsparkwright writes --db spark.db --job orders_daily --since 7d\n"
                    "# Straight from logs, for a script\nsparkwright writes --format json logs/",
        .formats = "text json", .shared = CLI_STORE | CLI_SELECT | CLI_OUTPUT, .options = options, .run = run);
