#include "base/json.h"
#include "base/units.h"
#include "cli/fix_options.h"
#include "plan/text.h"
#include "writer/quote.h"

#include <inttypes.h>
#include <string.h>

enum {
    COMMENT_WIDTH = 100,
    LABEL_WIDTH = 11
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_fixes, sw_fixes_free)

sw_status cli_open_for_fix(cli_context *cli, sw_fix_options *options, char ***key, sw_error *error)
{
    g_autofree char *columns = cli_value(cli, "key") ? g_strjoinv(",", (char **)cli_values(cli, "key")) : NULL;
    *key = columns ? g_strsplit(columns, ",", -1) : NULL;
    bool named = !columns || (*columns && g_utf8_validate(columns, -1, NULL));
    for (char **column = *key; column && *column; column++)
        named = named && *g_strstrip(*column);
    if (!named)
        return sw_fail(error, SW_ERROR_USAGE, "--key takes the names of columns, as in --key order_id,line");
    SW_TRY(cli_open(cli, cli->arguments, error));
    options->selection = cli->selection;
    options->key = (const char *const *)*key;
    options->owns_partitions = cli_flag(cli, "owns-partitions");
    options->notes = cli_flag(cli, "notes");
    return SW_OK;
}

const char *cli_target_label(const char *target)
{
    const char *local = sw_text_skip(target, "file:");
    return local ? local : target ? target : "a target that the log does not name";
}

/* Everything but the code is a comment, so that the output can be pasted whole. */
static void put_comment(cli_context *cli, sw_language language, sw_colour colour, const char *label, const char *text)
{
    g_autoptr(GString) block = g_string_new(NULL);
    g_string_printf(block, "%-*s", label ? LABEL_WIDTH : 0, label ? label : "");
    sw_put_block(block, &(sw_style){.width = COMMENT_WIDTH}, LABEL_WIDTH, text);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(block->str), "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autoptr(GString) comment = g_string_new(language == SW_LANG_SCALA ? "// "
                                                  : language == SW_LANG_SQL ? "-- "
                                                                            : "# ");
        sw_quote_comment(comment, *line);
        sw_put_coloured(cli->out, &cli->style, colour, comment->str);
        g_string_append_c(cli->out, '\n');
    }
}

static void put_notes(cli_context *cli, sw_language language, sw_colour colour, const char *label,
                      const char *const *notes)
{
    for (const char *const *note = notes; *note; note++)
        put_comment(cli, language, colour, note == notes ? label : "", *note);
}

static void put_rewrite(cli_context *cli, sw_language language, const sw_rewrite *rewrite)
{
    g_autofree char *rules = g_strjoinv(", ", (char **)rewrite->rules);
    g_autoptr(GString) line = g_string_new(rules);

    g_string_append(line, ": ");
    sw_put(line, cli_target_label(rewrite->target));
    put_comment(cli, language, SW_BOLD, NULL, line->str);

    sw_put(g_string_truncate(line, 0), rewrite->workload);
    if (rewrite->execution_id != SW_NONE)
        g_string_append_printf(line, ", query %" PRId64, rewrite->execution_id);
    g_string_append(line, rewrite->call_site ? ", " : "");
    sw_put(line, rewrite->call_site);
    if (rewrite->at != SW_NONE)
        g_string_append_printf(line, ", %s", sw_format_time(rewrite->at, NULL).text);
    put_comment(cli, language, SW_DIM, "  in", line->str);
    put_notes(cli, language, SW_DIM, "  does", rewrite->does);
    put_notes(cli, language, SW_DIM, "  changes", rewrite->changes);
    put_notes(cli, language, SW_YELLOW, "  supply", rewrite->supply);
    put_notes(cli, language, SW_YELLOW, "  advice", rewrite->advice);
    g_string_append(cli->out, rewrite->code ? rewrite->code : "");
}

static void put_text(cli_context *cli, const sw_fixes *fixes)
{
    for (size_t i = 0; i < fixes->count; i++) {
        g_string_append(cli->out, i ? "\n" : "");
        put_rewrite(cli, fixes->language, &fixes->rewrites[i]);
    }
    if (fixes->count == 0)
        put_comment(cli, fixes->language, SW_GREEN, NULL,
                    "No write has a warning or an error, so there is nothing to rewrite.");
}

static void put_json(cli_context *cli, const sw_fixes *fixes)
{
    g_autoptr(sw_json) json = sw_json_new(cli->out, true);
    sw_json_object(json, NULL);
    sw_json_text(json, "language", sw_language_name(fixes->language));
    sw_json_array(json, "rewrites");
    for (size_t i = 0; i < fixes->count; i++) {
        const sw_rewrite *rewrite = &fixes->rewrites[i];
        sw_json_object(json, NULL);
        sw_json_text(json, "target", rewrite->target);
        sw_json_text(json, "workload", rewrite->workload);
        sw_json_text(json, "call_site", rewrite->call_site);
        sw_json_text(json, "run_id", rewrite->run_id);
        sw_json_text(json, "app_id", rewrite->app_id);
        sw_json_int(json, "execution_id", rewrite->execution_id);
        sw_json_texts(json, "rules", rewrite->rules);
        sw_json_texts(json, "kinds", rewrite->kinds);
        sw_json_text(json, "code", rewrite->code);
        sw_json_texts(json, "does", rewrite->does);
        sw_json_texts(json, "supply", rewrite->supply);
        sw_json_texts(json, "changes", rewrite->changes);
        sw_json_texts(json, "advice", rewrite->advice);
        sw_json_object_end(json);
    }
    sw_json_array_end(json);
    sw_json_object_end(json);
}

static sw_status run(cli_context *cli, sw_error *error)
{
    sw_fix_options options = {0};
    for (sw_language language = SW_LANG_PYSPARK; language <= SW_LANG_CONF; language++)
        if (sw_text_is(cli_value(cli, "lang"), sw_language_name(language)))
            options.language = language;
    g_auto(GStrv) key = NULL;
    SW_TRY(cli_open_for_fix(cli, &options, &key, error));
    g_autoptr(sw_fixes) fixes = NULL;
    SW_TRY(sw_fix(cli->store, &options, &fixes, error));
    if (cli_format_is(cli, "json"))
        put_json(cli, fixes);
    else
        put_text(cli, fixes);
    return SW_OK;
}

static const cli_option options[] = {
    {.name = "lang", .value = "LANGUAGE", .help = "the form of the rewrite", .choices = "pyspark scala sql conf"},
    CLI_FIX_OPTIONS,
    {0},
};

CLI_COMMAND(.name = "fix", .arguments = "[LOG...]", .summary = "print the safe rewrite of each flagged write",
            .description = "Prints code to put in the place of each flagged write, with the job's own target, format, "
                           "partition columns and options. Its comments say what it does, what else it changes and "
                           "what you must supply.\n\n"
                           "PySpark and Scala code writes the DataFrame `df`; SQL writes the view `batch`.",
            .examples = "# Rewrite what check flags\nsparkwright fix logs/\n"
                        "# One target, in Scala\nsparkwright fix --db spark.db --target orders --lang scala\n"
                        "# An append that is safe to run again\nsparkwright fix --key order_id logs/",
            .formats = "text json", .shared = CLI_STORE | CLI_SELECT | CLI_OUTPUT, .options = options, .run = run);
