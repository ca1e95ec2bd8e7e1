/* The man page and shell completions, from the commands' own descriptions. */
#include "base/json.h"
#include "base/template.h"
#include "cli/frame.h"
#include "engine/config.h"

#include <string.h>

static void put_option(sw_json *json, const cli_option *option)
{
    const char *value = option->value ? option->value : "";
    g_autofree char *full_help = cli_describe_option(option);
    sw_json_object(json, NULL);
    sw_json_text(json, "option", option->name);
    sw_json_text(json, "letter", (char[]){option->letter, '\0'});
    sw_json_text(json, "value", value);
    sw_json_text(json, "help", option->help);
    sw_json_text(json, "full_help", full_help);
    sw_json_text(json, "choices", option->choices ? option->choices : "");
    sw_json_bool(json, "is_path", strstr(value, "FILE") || strstr(value, "DIR"));
    sw_json_object_end(json);
}

static void put_command(sw_json *json, const cli_command *command)
{
    sw_json_object(json, NULL);
    sw_json_text(json, "command", command->name);
    sw_json_text(json, "arguments", command->arguments ? command->arguments : "");
    sw_json_text(json, "summary", command->summary);
    sw_json_text(json, "description", command->description ? command->description : command->summary);
    sw_json_text(json, "examples", command->examples ? command->examples : "");
    sw_json_bool(json, "takes_rules", g_str_equal(command->name, "rules"));
    g_autoptr(GArray) options = cli_options_of(command);
    sw_json_array(json, "options");
    for (guint i = 0; i < options->len; i++)
        put_option(json, &g_array_index(options, cli_option, i));
    sw_json_array_end(json);
    sw_json_object_end(json);
}

static void put_document(GString *out, const sw_rulebook *book)
{
    g_autoptr(GPtrArray) commands = cli_commands();
    g_autoptr(sw_json) json = sw_json_new(out, false);
    sw_json_object(json, NULL);
    sw_json_text(json, "version", SW_VERSION);
    sw_json_array(json, "commands");
    for (guint i = 0; i < commands->len; i++)
        put_command(json, commands->pdata[i]);
    sw_json_array_end(json);
    sw_json_array(json, "rules");
    for (guint i = 0; i < book->rules->len; i++) {
        sw_json_object(json, NULL);
        sw_json_text(json, "rule", ((const sw_rule *)book->rules->pdata[i])->name);
        sw_json_text(json, "summary", ((const sw_rule *)book->rules->pdata[i])->summary);
        sw_json_object_end(json);
    }
    sw_json_array_end(json);
    sw_json_object_end(json);
}

/* Each filter names the kind of text that the value goes into. */
static void put_value(const sw_slot *slot, const sw_tree *value)
{
    static const char *const escapes[][3] = {
        {"roff", "\\", "\\e"},     {"roff", "-", "\\-"},        {"roff", "'", "\\(aq"}, {"roff", "`", "\\(ga"},
        {"roff", "\n.", "\n\\&."}, {"roff", "\n\n", "\n.PP\n"}, {"zsh", "'", "'\\''"},  {"zsh", "[", "\\["},
        {"zsh", "]", "\\]"},       {"zsh", ":", "\\:"},         {"fish", "\\", "\\\\"}, {"fish", "'", "\\'"},
    };
    g_autoptr(GString) text = g_string_new(YAJL_GET_STRING(value));
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++)
        if (g_str_equal(slot->filter, escapes[i][0]))
            g_string_replace(text, escapes[i][1], escapes[i][2], 0);
    g_string_append(slot->out, g_strchomp(text->str));
}

static sw_status run(cli_context *cli, sw_error *error)
{
    static const char *const kinds[] = {"man", "bash", "zsh", "fish", NULL};
    if (cli->argument_count != 1 || !g_strv_contains(kinds, cli->arguments[0]))
        return sw_fail(error, SW_ERROR_USAGE, "name one of man, bash, zsh and fish");
    SW_TRY(sw_config_load(NULL, NULL, &cli->config, error));
    g_autoptr(GString) document = g_string_new(NULL);
    put_document(document, &cli->config->book);
    g_autofree char *path = g_strdup_printf("src/cli/templates/%s.in", cli->arguments[0]);
    return sw_fill(cli->out, &(sw_dialect){.put_value = put_value}, path, document->str, error);
}

CLI_COMMAND(.name = "generate", .arguments = "man|bash|zsh|fish",
            .summary = "print the man page or a shell's completions", .shared = CLI_OUTPUT, .hidden = true, .run = run);
