#include "base/error_text.h"

#include "base/json_tree.h"
#include "base/units.h"

#include <string.h>

char *sw_error_from_json(const char *text)
{
    g_autoptr(sw_tree) error = *text == '{' ? sw_tree_parse(text) : NULL;
    const char *kind = sw_tree_text(error, "errorClass");
    if (!kind)
        return NULL;
    const sw_tree *parameters = sw_tree_member(error, "messageParameters");
    const char *message = sw_tree_text(parameters, "message");
    g_autoptr(GString) words = g_string_new(NULL);
    if (message && (strcmp(kind, "LEGACY") == 0 || strchr(kind, '.'))) {
        g_string_append(words, message);
    } else {
        g_string_printf(words, "[%s]", kind);
        for (size_t i = 0; YAJL_IS_OBJECT(parameters) && i < parameters->u.object.len; i++)
            if (YAJL_IS_STRING(parameters->u.object.values[i]))
                g_string_append_printf(words, "%s %s: %s", i ? "," : "", parameters->u.object.keys[i],
                                       parameters->u.object.values[i]->u.string);
    }
    return g_utf8_make_valid(words->str, -1);
}

static const char *next_line(const char *text)
{
    text += strcspn(text, "\n");
    return text + (*text == '\n');
}

static const char *after_last(const char *text, const char *marker)
{
    const char *found = g_strrstr(text, marker);
    return found ? found + strlen(marker) : text;
}

/* "Job aborted due to stage failure: ... Lost task 0.3 in stage 5.0 (TID 19) (host executor 1): " */
static const char *skip_preamble(const char *text)
{
    const char *lost = strstr(text, "Lost task ");
    const char *end = lost && lost < next_line(text) ? strstr(lost, "): ") : NULL;
    text = end ? end + strlen("): ") : text;
    const char *reason = g_str_has_prefix(text, "ExecutorLostFailure") ? strstr(text, "Reason: ") : NULL;
    return reason ? reason + strlen("Reason: ") : text;
}

/* Python indents the frames, and states the exception below them. */
static const char *skip_traceback(const char *text)
{
    const char *line = after_last(text, "Traceback (most recent call last):\n");
    while (*line == ' ')
        line = next_line(line);
    return *line ? line : text;
}

char *sw_error_headline(const char *text)
{
    const char *root = skip_traceback(skip_preamble(after_last(text, "\nCaused by: ")));
    root += strspn(root, " \t\r\n");
    char *line = g_strchomp(g_strndup(root, strcspn(root, "\n")));
    const char *below = next_line(root);
    below += strspn(below, " \t\r\n");
    if (!g_str_has_suffix(line, ":") || !*below || g_str_has_prefix(below, "at "))
        return line;
    char *joined = g_strdup_printf("%s %.*s", line, (int)strcspn(below, "\r\n"), below);
    g_free(line);
    return joined;
}

char *sw_error_kind(const char *text)
{
    g_autofree char *headline = sw_error_headline(text);
    GString *kind = g_string_new(NULL);
    for (char *rest = headline, *word; (word = strsep(&rest, " "));)
        if (!strpbrk(word, "0123456789/"))
            g_string_append_c(g_string_append(kind, word), ' ');
    return g_string_free(kind, FALSE);
}

static bool is_platform_frame(const char *line)
{
    static const char *const prefixes[] = {"\tat org.apache.spark.",
                                           "\tat org.apache.hadoop.",
                                           "\tat scala.",
                                           "\tat java.",
                                           "\tat jdk.",
                                           "\tat sun.",
                                           "\tat py4j.",
                                           "\t... "};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (strncmp(line, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static void end_fold(GString *kept, int64_t *frames)
{
    if (*frames > 0)
        g_string_append_printf(kept, "\t... %s of Spark and the JVM\n", sw_format_counted(*frames, "frame", NULL).text);
    *frames = 0;
}

char *sw_error_folded(const char *text)
{
    GString *kept = g_string_new(NULL);
    int64_t frames = 0;
    bool after_frame = false;
    for (const char *line = text; *line; line = next_line(line)) {
        bool is_frame = strncmp(line, "\tat ", strlen("\tat ")) == 0;
        if (after_frame && is_platform_frame(line)) {
            frames += is_frame;
            continue;
        }
        end_fold(kept, &frames);
        g_string_append_c(g_string_append_len(kept, line, (gssize)strcspn(line, "\n")), '\n');
        after_frame = is_frame;
    }
    end_fold(kept, &frames);
    return g_string_free(kept, FALSE);
}
