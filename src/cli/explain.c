#include "cli/cli.h"
#include "report/explain_text.h"

#include <sparkwright/explain.h>

static sw_status run(cli_context *cli, sw_error *error)
{
    g_autofree char *run_id = NULL;
    g_autofree char *json = NULL;
    SW_TRY(cli_open(cli, cli->arguments, error));
    SW_TRY(cli_pick_run(cli, &run_id, error));
    SW_TRY(sw_explain(cli->store, run_id, &json, error));
    if (cli_format_is(cli, "json"))
        g_string_append(cli->out, json);
    else
        sw_explain_put(cli->out, &cli->style, json, cli_flag(cli, "full"));
    return SW_OK;
}

static const cli_option options[] = {
    {.name = "full", .help = "show every cause, error and stack frame"},
    {0},
};

CLI_COMMAND(.name = "explain", .arguments = "[LOG...]", .summary = "say why a run was slow or failed",
            .description = "Shows where a run's time went, the causes ranked by the time that each fix would win, and "
                           "what other cluster sizes would take. A failed run leads with its root error. Of several "
                           "runs it takes the latest, and sets it against the earlier runs of its job.",
            .examples =
                "# One run\nsparkwright explain app.zstd\n"
                "# Last night's run against the usual ones\nsparkwright explain --db spark.db --job orders_daily",
            .formats = "text json", .shared = CLI_STORE | CLI_JOB | CLI_RUN | CLI_OUTPUT, .options = options,
            .run = run);
