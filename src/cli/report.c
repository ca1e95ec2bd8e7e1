#include "cli/cli.h"

#include <sparkwright/report.h>

static sw_status run(cli_context *cli, sw_error *error)
{
    g_autofree char *run_id = NULL;
    g_autofree char *text = NULL;
    SW_TRY(cli_refuse_page_on_terminal(cli, error));
    SW_TRY(cli_open(cli, cli->arguments, error));
    SW_TRY(cli_pick_run(cli, &run_id, error));
    SW_TRY(sw_run_report(cli->store, cli->config, run_id, cli->format, &text, error));
    g_string_append(cli->out, text);
    return SW_OK;
}

CLI_COMMAND(.name = "report", .arguments = "[LOG...]", .summary = "write one run's post-mortem as a page",
            .description = "Writes one file that works offline: the verdict, findings with their fixes, a timeline of "
                           "stages and executors, task distributions, the plan graph, each write with its target "
                           "before and after, the what-if curve and the effective settings.",
            .examples = "# A page to open or to mail\nsparkwright report -o run.html app.zstd\n"
                        "# A job's latest run against its usual ones, for a ticket\n"
                        "sparkwright report --db spark.db --job orders_daily -o run.md",
            .formats = "html markdown json", .shared = CLI_STORE | CLI_RUN | CLI_JOB | CLI_OUTPUT, .run = run);
