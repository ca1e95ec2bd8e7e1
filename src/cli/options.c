#include "base/names.h"
#include "cli/frame.h"
#include "engine/config.h"

#include <string.h>

GArray *cli_options_of(const cli_command *command)
{
    static const struct {
        unsigned group;
        cli_option option;
    } shared[] = {
        {CLI_STORE, {.name = "db", .value = "FILE", .help = "the store that keeps runs and their history"}},
        {CLI_RUN, {.name = "run", .value = "ID", .help = "only this run, by its run_id or application id"}},
        {CLI_JOB, {.name = "job", .value = "NAME", .help = "only this job; * stands for any text"}},
        {CLI_TARGET,
         {.name = "target", .value = "NAME", .help = "only this table or path, whole or by its last parts"}},
        {CLI_SINCE, {.name = "since", .value = "TIME", .help = "only from this date or time on, or as far back as 7d"}},
        {CLI_OUTPUT, {.name = "output", .value = "FILE", .help = "write to a file", .letter = 'o'}},
        {CLI_STORE | CLI_SETTINGS,
         {.name = "config", .value = "FILE", .help = "settings, in place of the nearest sparkwright.yml"}},
        {CLI_STORE | CLI_SETTINGS,
         {.name = "rules", .value = "DIR", .help = "a folder of your own rules; may be repeated"}},
        {CLI_STORE, {.name = "threads", .value = "N", .help = "threads that read logs; by default one a core"}},
    };
    GArray *options = g_array_new(FALSE, FALSE, sizeof(cli_option));
    for (const cli_option *option = command->options; option && option->name; option++)
        g_array_append_vals(options, option, 1);
    cli_option format = {"format", "FORMAT", "the form of the output", command->formats, 'f'};
    if (command->formats)
        g_array_append_val(options, format);
    for (size_t i = 0; i < G_N_ELEMENTS(shared); i++)
        if (command->shared & shared[i].group)
            g_array_append_vals(options, &shared[i].option, 1);
    cli_option help = {.name = "help", .help = "show this help", .letter = 'h'};
    return g_array_append_val(options, help);
}

sw_status cli_check_choice(const char *option, const char *value, const char *choices, sw_error *error)
{
    g_auto(GStrv) names = g_strsplit(choices, " ", -1);
    if (g_strv_contains((const char *const *)names, value))
        return SW_OK;
    g_autofree char *fault = sw_unknown_name("value", value, (const char *const *)names);
    return sw_fail(error, SW_ERROR_USAGE, "--%s: %s (of: %s)", option, fault, choices);
}

char *cli_format_of_path(const char *path, const char *formats)
{
    static const char *const meanings[][2] = {{"md", "markdown"}, {"htm", "html"}, {"xml", "junit"}, {"txt", "text"}};
    const char *dot = path ? strrchr(path, '.') : NULL;
    if (!dot)
        return NULL;
    g_autofree char *suffix = g_ascii_strdown(dot + 1, -1);
    const char *format = suffix;
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++)
        if (g_str_equal(suffix, meanings[i][0]))
            format = meanings[i][1];
    g_auto(GStrv) names = g_strsplit(formats, " ", -1);
    return g_strv_contains((const char *const *)names, format) ? g_strdup(format) : NULL;
}

/* GOption would report these too, but without a hint. */
static sw_status check_long_names(char **words, const GArray *options, sw_error *error)
{
    g_autofree const char **names = g_new0(const char *, options->len + 1);
    for (guint i = 0; i < options->len; i++)
        names[i] = g_array_index(options, cli_option, i).name;
    for (; *words && !g_str_equal(*words, "--"); words++) {
        if (!g_str_has_prefix(*words, "--"))
            continue;
        g_autofree char *name = g_strndup(*words + 2, strcspn(*words + 2, "="));
        if (!g_strv_contains(names, name))
            return sw_fail(error, SW_ERROR_USAGE, "unknown option --%s; the nearest is --%s", name,
                           sw_nearest_name(name, names));
    }
    return SW_OK;
}

static void free_values(void *values)
{
    g_strfreev(values);
}

/* Keys that no option can have. */
#define ARGUMENTS ""
#define FORMAT " format"

static sw_status read_words(cli_context *cli, char **words, const GArray *options, sw_error *error)
{
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, options->len + 2);
    g_autofree char ***values = g_new0(char **, options->len + 1);
    g_autofree gboolean *flags = g_new0(gboolean, options->len + 1);
    for (guint i = 0; i <= options->len; i++) {
        cli_option rest = {.name = ARGUMENTS, .value = ""};
        const cli_option *option = i < options->len ? &g_array_index(options, cli_option, i) : &rest;
        /* As file names, values pass through as the bytes that they are, in any locale. */
        entries[i] = (GOptionEntry){.long_name = option->name,
                                    .short_name = option->letter,
                                    .arg = option->value ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
                                    .arg_data = option->value ? (void *)&values[i] : &flags[i]};
    }
    g_autoptr(GOptionContext) parser = g_option_context_new(NULL);
    g_option_context_set_help_enabled(parser, FALSE);
    g_option_context_add_main_entries(parser, entries, NULL);
    g_auto(GStrv) copy = g_strdupv(words);
    g_autoptr(GError) failure = NULL;
    if (!g_option_context_parse_strv(parser, &copy, &failure))
        return sw_fail(error, SW_ERROR_USAGE, "%s; see sparkwright %s --help", failure->message, cli->command->name);
    for (guint i = 0; i <= options->len; i++)
        if (values[i] || flags[i])
            g_hash_table_insert(cli->given, (char *)entries[i].long_name, flags[i] ? g_new0(char *, 1) : values[i]);
    return SW_OK;
}

static void choose_format(cli_context *cli)
{
    const char *formats = cli->command->formats;
    char **chosen = g_new0(char *, 2);
    chosen[0] = cli_flag(cli, "format") ? g_strdup(cli_value(cli, "format"))
                                        : cli_format_of_path(cli_value(cli, "output"), formats);
    if (!chosen[0])
        chosen[0] = g_strndup(formats, strcspn(formats, " "));
    cli->format = chosen[0];
    g_hash_table_insert(cli->given, FORMAT, chosen);
}

/* Elsewhere the last value wins. Here it would leave out runs that were asked for, and with them their findings. */
static sw_status check_single(const cli_context *cli, sw_error *error)
{
    static const char *const names[] = {"db", "run", "job", "target"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_strv_length((char **)cli_values(cli, names[i])) > 1)
            return sw_fail(error, SW_ERROR_USAGE, "--%s can be given only once", names[i]);
    return SW_OK;
}

sw_status cli_parse(cli_context *cli, char **words, sw_error *error)
{
    g_autoptr(GArray) options = cli_options_of(cli->command);
    cli->given = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_values);
    SW_TRY(check_long_names(words, options, error));
    SW_TRY(read_words(cli, words, options, error));
    SW_TRY(check_single(cli, error));
    for (guint i = 0; i < options->len; i++) {
        const cli_option *option = &g_array_index(options, cli_option, i);
        for (char **value = option->choices ? g_hash_table_lookup(cli->given, option->name) : NULL; value && *value;
             value++) {
            for (char *c = *value; *c; c++)
                *c = g_ascii_tolower(*c);
            SW_TRY(cli_check_choice(option->name, *value, option->choices, error));
        }
    }
    cli->arguments = cli_values(cli, ARGUMENTS);
    cli->argument_count = g_strv_length((char **)cli->arguments);
    if (cli->command->formats)
        choose_format(cli);
    return SW_OK;
}

bool cli_flag(const cli_context *cli, const char *name)
{
    return g_hash_table_contains(cli->given, name);
}

const char *const *cli_values(const cli_context *cli, const char *name)
{
    static const char *const none[] = {NULL};
    const char *const *values = g_hash_table_lookup(cli->given, name);
    return values ? values : none;
}

const char *cli_value(const cli_context *cli, const char *name)
{
    const char *const *values = cli_values(cli, name);
    return *values ? values[g_strv_length((char **)values) - 1] : NULL;
}

sw_status cli_count(const cli_context *cli, const char *name, int64_t *count, sw_error *error)
{
    const char *text = cli_value(cli, name);
    if (text && !g_ascii_string_to_signed(text, 10, 0, G_MAXINT32, count, NULL))
        return sw_fail(error, SW_ERROR_USAGE, "--%s: \"%s\" is not a whole number", name, text);
    return SW_OK;
}

sw_status cli_time(const cli_context *cli, const char *name, GTimeZone *zone, int64_t *time_ms, sw_error *error)
{
    const char *text = cli_value(cli, name);
    if (text && !sw_parse_time(text, zone || !cli->config ? zone : cli->config->zone, time_ms))
        return sw_fail(error, SW_ERROR_USAGE, "--%s: \"%s\" is not a time, such as 2026-01-31, 2026-01-31T02:00 or 7d",
                       name, text);
    return SW_OK;
}

bool cli_format_is(const cli_context *cli, const char *format)
{
    return g_strcmp0(cli->format, format) == 0;
}
