#include "cli/cli.h"

#include <sparkwright/report.h>

static sw_status run(cli_context *cli, sw_error *error)
{
    sw_weekly_options options = {
        .week = cli_value(cli, "week"),
        .since = cli_value(cli, "since"),
        .until = cli_value(cli, "until"),
        .time_zone = cli_value(cli, "tz"),
        .price = cli_value(cli, "price"),
        .table = cli_value(cli, "table"),
    };
    g_autofree char *text = NULL;
    SW_TRY(cli_refuse_page_on_terminal(cli, error));
    SW_TRY(cli_open(cli, cli->arguments, error));
    /* A fleet always has runs that are still going, and the report counts them. */
    cli->inconclusive = cli->ingested.logs_unreadable > 0;
    SW_TRY(sw_weekly_report(cli->store, cli->config, &options, cli->format, &text, error));
    g_string_append(cli->out, text);
    return SW_OK;
}

static const cli_option options[] = {
    {.name = "week", .value = "WEEK", .help = "an ISO week, such as 2026-W05; by default the last full one"},
    {.name = "since", .value = "TIME", .help = "in place of a week: from this date or time on, or as far back as 14d"},
    {.name = "until", .value = "TIME", .help = "up to this date or time, which is not included; by default now"},
    {.name = "tz", .value = "ZONE", .help = "where days begin, such as Europe/Berlin; by default the settings' or UTC"},
    {.name = "price", .value = "AMOUNT", .help = "the price of one core-hour, in place of the settings'"},
    {.name = "table",
     .value = "NAME",
     .help =
         "what csv holds: workloads (the default), wasters, owners, queues, damage, findings, regressions, failures, "
         "small_files, trend or unread"},
    {0},
};

CLI_COMMAND(.name = "weekly", .arguments = "[LOG...]", .summary = "report on a week of a whole fleet",
            .description = "Opens with what needs action: data lost or doubled; findings that are new, lasting or "
                           "fixed; jobs that regressed, and why; failures; who uses and wastes core-hours; small "
                           "files; and trends. It covers the whole store, after reading any logs that are named.",
            .examples = "# One cron line: read what is new, and report on last week\n"
                        "sparkwright weekly --db spark.db -o week.html s3://bucket/spark-events\n"
                        "# A week in local time, for a wiki\n"
                        "sparkwright weekly --db spark.db --week 2026-W05 --tz Europe/Berlin -o week.md\n"
                        "# January's cost by owner, for a spreadsheet\nsparkwright weekly --db spark.db --since "
                        "2026-01-01 --until 2026-02-01 --price 0.05 --table owners -o january.csv",
            .formats = "html markdown json csv", .shared = CLI_STORE | CLI_OUTPUT, .options = options, .run = run);
