#include "base/json.h"
#include "base/names.h"
#include "cli/cli.h"
#include "engine/cases.h"
#include "engine/config.h"

#include <string.h>

/* The rules that the arguments name; without any, all of them. */
static sw_status choose(const cli_context *cli, const sw_rulebook *book, GPtrArray *chosen, sw_error *error)
{
    if (cli->argument_count == 0)
        g_ptr_array_extend(chosen, book->rules, NULL, NULL);
    for (size_t i = 0; i < cli->argument_count; i++) {
        g_autofree char *name = sw_yaml_name(cli->arguments[i]);
        sw_rule *rule = sw_rulebook_find(book, name);
        if (!rule) {
            g_autofree const char **names = sw_rulebook_names(book);
            g_autofree char *fault = sw_unknown_name("rule", cli->arguments[i], names);
            return sw_fail(error, SW_ERROR_USAGE, "%s", fault);
        }
        g_ptr_array_add(chosen, rule);
    }
    return SW_OK;
}

/* What the settings made of it, or NULL. */
static const char *setting_of(const sw_rule *rule)
{
    return rule->off ? "off" : rule->severity != SW_NEVER ? sw_severity_name(rule->severity) : NULL;
}

static void put_list(cli_context *cli, const GPtrArray *rules)
{
    g_autoptr(sw_grid) grid = sw_grid_new("ll");
    for (guint i = 0; i < rules->len; i++) {
        const sw_rule *rule = rules->pdata[i];
        const char *setting = setting_of(rule);
        sw_grid_cell(grid, rule->off ? SW_DIM : SW_CYAN, rule->name);
        sw_grid_cellf(grid, rule->off ? SW_DIM : SW_PLAIN, "%s%s%s%s%s", rule->summary, rule->own ? " (your own)" : "",
                      setting ? " (" : "", setting ? setting : "", setting ? ")" : "");
    }
    sw_grid_put(cli->out, &cli->style, 0, grid);
}

static void put_line(cli_context *cli, sw_colour colour, const char *line)
{
    sw_put_coloured(cli->out, &cli->style, colour, line);
    g_string_append_c(cli->out, '\n');
}

static void put_page(cli_context *cli, const sw_rule *rule)
{
    g_autofree char *page =
        rule->page ? g_strdup(rule->page) : g_strdup_printf("# %s\n\n%s.", rule->name, rule->summary);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(page), "\n", -1);
    bool in_code = false;
    for (char **line = lines; *line; line++) {
        in_code ^= g_str_has_prefix(*line, "```");
        put_line(cli, !in_code && **line == '#' ? SW_BOLD : SW_PLAIN, g_strchomp(*line));
    }
    if (rule->thresholds->len == 0 && !setting_of(rule))
        return;
    g_string_append_c(cli->out, '\n');
    put_line(cli, SW_BOLD, "## Settings in effect");
    g_string_append_printf(cli->out, "\n    rules:\n      %s:\n", rule->name);
    if (setting_of(rule))
        g_string_append_printf(cli->out, "        severity: %s\n", setting_of(rule));
    for (guint i = 0; i < rule->thresholds->len; i++) {
        const sw_threshold *threshold = &g_array_index(rule->thresholds, sw_threshold, i);
        g_autofree char *line = g_strdup_printf("        %s: %s", threshold->name, threshold->text);
        put_line(cli, SW_PLAIN, line);
    }
}

static void put_json(GString *out, const GPtrArray *rules)
{
    g_autoptr(sw_json) json = sw_json_new(out, true);
    sw_json_array(json, NULL);
    for (guint i = 0; i < rules->len; i++) {
        const sw_rule *rule = rules->pdata[i];
        sw_json_object(json, NULL);
        sw_json_text(json, "name", rule->name);
        sw_json_text(json, "summary", rule->summary);
        sw_json_bool(json, "built_in", !rule->own);
        sw_json_text(json, "severity", setting_of(rule));
        sw_json_object(json, "thresholds");
        for (guint j = 0; j < rule->thresholds->len; j++) {
            const sw_threshold *threshold = &g_array_index(rule->thresholds, sw_threshold, j);
            sw_json_real(json, threshold->name, threshold->value);
        }
        sw_json_object_end(json);
        sw_json_text(json, "page", rule->page);
        sw_json_object_end(json);
    }
    sw_json_array_end(json);
}

static sw_status test_rule(cli_context *cli, const sw_rule *rule, sw_error *error)
{
    int cases = 0;
    g_autoptr(GPtrArray) failures = g_ptr_array_new_with_free_func(g_free);
    SW_TRY(sw_rule_test(rule, cli_values(cli, "test"), &cases, failures, error));
    sw_put_coloured(cli->out, &cli->style, failures->len ? SW_RED : SW_GREEN, failures->len ? "FAILED" : "ok    ");
    g_string_append_printf(cli->out, "  %s, %s\n", rule->name, sw_format_counted(cases, "case", NULL).text);
    for (guint i = 0; i < failures->len; i++) {
        g_string_append(cli->out, "        ");
        put_line(cli, SW_PLAIN, failures->pdata[i]);
    }
    cli->failed = cli->failed || failures->len > 0;
    cli_flush(cli);
    return SW_OK;
}

/* The project's settings play no part in a rule's cases. */
static sw_status test(cli_context *cli, sw_error *error)
{
    g_autoptr(GPtrArray) rules = g_ptr_array_new();
    SW_TRY(sw_config_load(NULL, cli_values(cli, "test"), &cli->config, error));
    SW_TRY(choose(cli, &cli->config->book, rules, error));
    for (guint i = 0; i < rules->len; i++) {
        const sw_rule *rule = rules->pdata[i];
        if (rule->own)
            SW_TRY(test_rule(cli, rule, error));
        else if (cli->argument_count > 0)
            return sw_fail(error, SW_ERROR_USAGE, "%s holds no rule %s", cli_value(cli, "test"), rule->name);
    }
    return SW_OK;
}

static sw_status run(cli_context *cli, sw_error *error)
{
    if (cli_flag(cli, "test"))
        return test(cli, error);
    g_autoptr(GPtrArray) rules = g_ptr_array_new();
    SW_TRY(cli_configure(cli, error));
    SW_TRY(choose(cli, &cli->config->book, rules, error));
    if (cli_format_is(cli, "json"))
        put_json(cli->out, rules);
    else if (cli->argument_count == 0)
        put_list(cli, rules);
    else
        for (guint i = 0; i < rules->len; i++) {
            g_string_append(cli->out, i > 0 ? "\n" : "");
            put_page(cli, rules->pdata[i]);
        }
    return SW_OK;
}

static const cli_option options[] = {
    {.name = "test", .value = "DIR", .help = "run the cases of the rules in a folder"},
    {0},
};

CLI_COMMAND(.name = "rules", .arguments = "[NAME...]", .summary = "list the rules, explain one, or test your own",
            .description = "Lists the rules. With a name, prints that rule's page: the problem, how it is found, the "
                           "cure, and its thresholds. With --test, exit 1 says that a case failed.",
            .examples = "# What a finding means\nsparkwright rules static-overwrite\n"
                        "# Run the cases of your own rules\nsparkwright rules --test my-rules",
            .formats = "text json", .shared = CLI_SETTINGS, .options = options, .run = run);
