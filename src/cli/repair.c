#include "cli/cli.h"

#include "base/json.h"
#include "writer/repair/repair.h"

#include <string.h>

#define LABEL_WIDTH 7

static void put_detail(cli_context *cli, sw_colour colour, const char *label, const char *text)
{
    sw_putf(cli->out, &cli->style, colour, "  %-*s ", LABEL_WIDTH, label);
    sw_put(cli->out, text);
    g_string_append_c(cli->out, '\n');
}

static void put_remedy(cli_context *cli, const sw_repair_plan *plan, const sw_remedy *remedy)
{
    sw_put_coloured(cli->out, &cli->style, remedy->refusal ? SW_RED : SW_GREEN, remedy->kind);
    sw_putf(cli->out, &cli->style, SW_BOLD, ": %s in %s", remedy->summary, plan->target);
    g_string_append_c(cli->out, '\n');
    for (guint i = 0; i < remedy->details->len; i += 2)
        put_detail(cli, SW_DIM, remedy->details->pdata[i], remedy->details->pdata[i + 1]);
    if (remedy->job_path) {
        g_autofree char *path = g_shell_quote(remedy->job_path), *command = g_strconcat("spark-submit ", path, NULL);
        put_detail(cli, SW_DIM, "run", command);
    }
    if (remedy->statement)
        put_detail(cli, SW_DIM, "run", remedy->statement);
    if (remedy->refusal)
        put_detail(cli, SW_RED, "refused", remedy->refusal);
    g_string_append_c(cli->out, '\n');
}

static const char *closing_line(const sw_repair_plan *plan, bool apply, bool undo)
{
    bool moves = false, jobs = false;
    for (guint i = 0; i < plan->remedies->len; i++) {
        const sw_remedy *remedy = plan->remedies->pdata[i];
        moves = moves || remedy->files->len;
        jobs = jobs || remedy->job;
    }
    if (plan->remedies->len == 0)
        return undo ? "Nothing to undo." : "Nothing to repair.";
    if (!moves && !jobs)
        return "Nothing was changed.";
    if (!apply)
        return moves ? "Nothing was changed. Add --apply to carry this out."
                     : "Nothing was changed. Add --apply to write the job.";
    if (!moves)
        return "The job is written. The target stays as it is until you run it.";
    return undo ? "Every file is back." : "Done, and nothing was deleted. --undo --apply puts the files back.";
}

static void put_json(cli_context *cli, const sw_repair_plan *plan, bool apply)
{
    g_autoptr(sw_json) json = sw_json_new(cli->out, true);
    sw_json_object(json, NULL);
    sw_json_text(json, "target", plan->target);
    sw_json_bool(json, "applied", apply);
    sw_json_array(json, "remedies");
    for (guint i = 0; i < plan->remedies->len; i++) {
        const sw_remedy *remedy = plan->remedies->pdata[i];
        sw_json_object(json, NULL);
        sw_json_text(json, "kind", remedy->kind);
        sw_json_text(json, "summary", remedy->summary);
        sw_json_object(json, "details");
        for (guint j = 0; j < remedy->details->len; j += 2)
            sw_json_text(json, remedy->details->pdata[j], remedy->details->pdata[j + 1]);
        sw_json_object_end(json);
        sw_json_array(json, "files");
        for (guint j = 0; j < remedy->files->len; j++)
            sw_json_text(json, NULL, remedy->files->pdata[j]);
        sw_json_array_end(json);
        sw_json_text(json, "job_path", remedy->job_path);
        sw_json_text(json, "job", remedy->job);
        sw_json_text(json, "statement", remedy->statement);
        sw_json_text(json, "refusal", remedy->refusal);
        sw_json_object_end(json);
    }
    sw_json_array_end(json);
    sw_json_object_end(json);
}

static sw_status make_plan(cli_context *cli, const sw_repair_request *request, sw_repair_plan *plan, sw_error *error)
{
    if (cli_flag(cli, "undo"))
        return sw_repair_undo(request, plan, error);
    if (cli->argument_count == 0 && !cli_value(cli, "db")) {
        SW_TRY(sw_repair_resume(request, plan, error));
        if (plan->remedies->len)
            return SW_OK;
    }
    SW_TRY(cli_open(cli, cli->arguments, error));
    return sw_repair(cli->store, request, plan, error);
}

static sw_status run(cli_context *cli, sw_error *error)
{
    sw_repair_request request = {
        .target = cli_value(cli, "target"),
        .logged_as = cli_value(cli, "logged-as"),
        .quarantine = cli_value(cli, "quarantine"),
        .jobs = cli_value(cli, "jobs"),
        .ignored_columns = cli_values(cli, "ignore-column"),
        .apply = cli_flag(cli, "apply"),
    };
    if (!request.target || !*request.target)
        return sw_fail(error, SW_ERROR_USAGE,
                       "name the folder or table to repair with --target: a log cannot choose it");
    g_autoptr(sw_repair_plan) plan = sw_repair_plan_new(request.target);
    SW_TRY(make_plan(cli, &request, plan, error));

    for (guint i = 0; i < plan->remedies->len; i++)
        cli->failed = cli->failed || ((sw_remedy *)plan->remedies->pdata[i])->refusal;
    if (cli_format_is(cli, "json")) {
        put_json(cli, plan, request.apply);
        return SW_OK;
    }
    for (guint i = 0; i < plan->remedies->len; i++)
        put_remedy(cli, plan, plan->remedies->pdata[i]);
    g_string_append_printf(cli->out, "%s\n", closing_line(plan, request.apply, cli_flag(cli, "undo")));
    return SW_OK;
}

static const cli_option options[] = {
    {.name = "target", .value = "PLACE", .help = "the table's folder: a path, a URL or rclone's remote:path"},
    {.name = "apply", .help = "carry the plan out"},
    {.name = "undo", .help = "put back the files that the last repair moved"},
    {.name = "logged-as", .value = "NAME", .help = "the target's name in the logs, if that is another"},
    {.name = "quarantine", .value = "DIR", .help = "where files go; by default _quarantine/NAME beside the target"},
    {.name = "jobs", .value = "DIR", .help = "where Spark jobs are written; by default the quarantine"},
    {.name = "ignore-column", .value = "NAME", .help = "a column in which a duplicate may differ; may be repeated"},
    {0},
};

CLI_COMMAND(.name = "repair", .arguments = "--target PLACE [LOG...]",
            .summary = "mend a target that a write has harmed",
            .description = "Moves the files of a doubled append to a quarantine, once it has proved that they repeat "
                           "rows which stay. For too many small files it writes a compaction job, and for lost "
                           "partitions a backfill job or a restore statement.\n\n"
                           "It prints its plan, and changes nothing without --apply. It never deletes. After a kill, "
                           "run it again. Exit 1 means that it refused a part of the work.",
            .examples = "# See what would be done\n"
                        "sparkwright repair --target s3://lake/orders logs/\n"
                        "# Do it\n"
                        "sparkwright repair --target s3://lake/orders logs/ --apply\n"
                        "# Take it back\n"
                        "sparkwright repair --target s3://lake/orders --undo --apply",
            .formats = "text json", .shared = CLI_STORE, .options = options, .run = run);
