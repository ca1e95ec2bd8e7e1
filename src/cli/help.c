#include "cli/frame.h"

#include <string.h>

enum {
    HELP_WIDTH = 100,
    OPTION_COLUMN = 29,
};

static void put_heading(GString *out, const sw_style *style, const char *heading)
{
    g_string_append_c(out, '\n');
    sw_put_coloured(out, style, SW_BOLD, heading);
    g_string_append_c(out, '\n');
}

static void put_examples(GString *out, const sw_style *style, const char *examples)
{
    put_heading(out, style, "Examples");
    g_auto(GStrv) lines = g_strsplit(examples, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (**line) {
            sw_putf(out, style, **line == '#' ? SW_DIM : SW_PLAIN, "  %s", *line);
            g_string_append_c(out, '\n');
        }
    }
}

char *cli_describe_option(const cli_option *option)
{
    GString *help = g_string_new(option->help);
    g_auto(GStrv) choices = g_strsplit(option->choices ? option->choices : "", " ", -1);
    for (int i = 0; choices[i]; i++)
        g_string_append_printf(help, "%s%s%s",
                               i == 0           ? ": "
                               : choices[i + 1] ? ", "
                                                : " or ",
                               choices[i], i == 0 && g_str_equal(option->name, "format") ? " (the default)" : "");
    return g_string_free(help, FALSE);
}

void cli_put_overview(GString *out, const sw_style *style)
{
    g_string_append(out,
                    "Sparkwright reads Spark event logs, and finds writes that lost or doubled data and the causes of "
                    "slow jobs.\n\nUsage: sparkwright COMMAND [OPTION...] [LOG...]\n");
    put_heading(out, style, "Commands");
    g_autoptr(GPtrArray) commands = cli_commands();
    g_autoptr(sw_grid) grid = sw_grid_new("ll");
    for (guint i = 0; i < commands->len; i++) {
        const cli_command *command = commands->pdata[i];
        sw_grid_cell(grid, SW_CYAN, command->name);
        sw_grid_cell(grid, SW_PLAIN, command->summary);
    }
    sw_grid_put(out, style, 2, grid);
    put_examples(out, style,
                 "# Check every log in a folder\nsparkwright check /var/log/spark-events\n"
                 "# A command's options and examples\nsparkwright check --help\nsparkwright --version");
}

void cli_put_help(GString *out, const sw_style *style, const cli_command *command)
{
    sw_style wrapped = {style->colour, style->width ? MIN(style->width, HELP_WIDTH) : HELP_WIDTH};
    g_string_append_printf(out, "Usage: sparkwright %s [OPTION...] %s\n\n", command->name,
                           command->arguments ? command->arguments : "");
    sw_put_block(out, &wrapped, 0, command->description ? command->description : command->summary);
    put_heading(out, style, "Options");
    g_autoptr(GArray) options = cli_options_of(command);
    for (guint i = 0; i < options->len; i++) {
        const cli_option *option = &g_array_index(options, cli_option, i);
        char letter[] = {'-', option->letter, ',', '\0'};
        g_autofree char *usage = g_strdup_printf("  %3s --%s %s", option->letter ? letter : "", option->name,
                                                 option->value ? option->value : "");
        g_autofree char *help = cli_describe_option(option);
        sw_putf(out, style, SW_CYAN, "%-*s ", OPTION_COLUMN - 1, usage);
        sw_put_block(out, &wrapped, OPTION_COLUMN, help);
    }
    if (command->examples)
        put_examples(out, style, command->examples);
}
