#include "base/unknown.h"
#include "cli/cli.h"
#include "report/document.h"
#include "report/layout.h"
#include "report/plan_tree.h"

#include <sparkwright/report.h>

static sw_status list_queries(cli_context *cli, const char *run_id, sw_error *error)
{
    g_auto(sw_document) document = {0};
    SW_TRY(sw_document_open(&document, cli->store, "reports/plan/queries.sql", error));
    SW_TRY(sw_document_set_run(&document, ":run", run_id, error));
    SW_TRY(sw_document_rows(&document, "queries", error));
    g_autofree char *json = sw_document_finish(&document);
    if (!cli_format_is(cli, "json"))
        return sw_layout_fill(cli->out, &cli->style, "reports/plan/list.txt", json, error);
    g_string_append(cli->out, json);
    return SW_OK;
}

static sw_status run(cli_context *cli, sw_error *error)
{
    int64_t execution_id = SW_UNKNOWN;
    g_autofree char *run_id = NULL;
    SW_TRY(cli_count(cli, "query", &execution_id, error));
    SW_TRY(cli_open(cli, cli->arguments, error));
    SW_TRY(cli_pick_run(cli, &run_id, error));
    if (cli_flag(cli, "list"))
        return list_queries(cli, run_id, error);
    if (cli_format_is(cli, "json")) {
        g_autofree char *json = NULL;
        SW_TRY(sw_query_plan(cli->store, run_id, execution_id, &json, error));
        g_string_append(cli->out, json);
        return SW_OK;
    }
    g_auto(sw_plan_tree) tree = {0};
    SW_TRY(sw_plan_tree_load(cli->store, run_id, execution_id, &tree, error));
    sw_plan_tree_put_text(cli->out, &cli->style, &tree, cli_flag(cli, "full"));
    return SW_OK;
}

static const cli_option options[] = {
    {.name = "query", .value = "ID", .help = "this query, in place of the one whose tasks took longest", .letter = 'q'},
    {.name = "list", .help = "list the run's queries"},
    {.name = "full", .help = "show each operator's whole text and all its metrics"},
    {0},
};

CLI_COMMAND(.name = "plan", .arguments = "[LOG...]", .summary = "show a query's final plan with its metrics",
            .description = "Prints the plan as it finally ran, after adaptive execution, with rows, bytes and time on "
                           "each operator. The hot path is the way from the root to a leaf whose stages hold the most "
                           "task time.",
            .examples = "# The query that took longest\nsparkwright plan app.zstd\n"
                        "# Another one, with every metric\nsparkwright plan --query 3 --full app.zstd\n"
                        "# The queries of a job's latest run\nsparkwright plan --db spark.db --job orders_daily --list",
            .formats = "text json", .shared = CLI_STORE | CLI_RUN | CLI_JOB | CLI_OUTPUT, .options = options,
            .run = run);
