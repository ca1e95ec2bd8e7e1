#include "report/escape.h"

#include "report/terminal.h"

#include <string.h>

/* Line breaks stay; other control characters are shown. */
static GString *visible_lines(const char *text)
{
    GString *visible = g_string_new(NULL);
    g_autofree char *lines = g_strdup(text);
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) {
        sw_put(visible, line);
        if (rest)
            g_string_append_c(visible, '\n');
    }
    return visible;
}

void sw_put_csv(GString *out, const char *text)
{
    g_autoptr(GString) cell = visible_lines(text);
    char first = cell->str[strspn(cell->str, " \n")];
    if (first && strchr("=+-@", first))
        g_string_prepend_c(cell, '\'');
    /* Where the list separator is a semicolon, one would start a new cell. */
    bool quoted = strpbrk(cell->str, ",;\"\n") != NULL;
    if (quoted)
        g_string_append_c(out, '"');
    for (const char *c = cell->str; *c; c++)
        g_string_append_len(out, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    if (quoted)
        g_string_append_c(out, '"');
}

static bool starts_address(const char *text)
{
    static const char *const starts[] = {"http://", "https://", "ftp://", "www."};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (g_ascii_strncasecmp(text, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

void sw_put_markdown(GString *out, const char *text)
{
    g_autoptr(GString) line = g_string_new(NULL);
    sw_put(line, text);
    for (const char *c = line->str; *c; c++) {
        bool inside_word = c > line->str && g_ascii_isalnum(c[-1]) && g_ascii_isalnum(c[1]);
        bool starts_block = c == line->str && strchr("-+=", *c);
        if (strchr("\\`*[]<>|~#&$", *c) || (*c == '_' && !inside_word) || starts_block)
            g_string_append_c(out, '\\');
        g_string_append_c(out, *c);
        /* Forges find mentions and addresses after they have undone escapes, so these need a word joiner. */
        if (*c == '@' || starts_address(c))
            g_string_append(out, "&#8288;");
    }
}

void sw_put_markdown_block(GString *out, const char *language, const char *text)
{
    g_autoptr(GString) lines = visible_lines(text);
    size_t longest = 2;
    for (const char *c = lines->str; (c = strchr(c, '`'));) {
        size_t ticks = strspn(c, "`");
        longest = MAX(longest, ticks);
        c += ticks;
    }
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    g_string_append_printf(out, "%s%s\n%s\n%s\n", fence, language, g_strchomp(lines->str), fence);
}

void sw_put_xml(GString *out, const char *text)
{
    g_autoptr(GString) lines = visible_lines(text);
    /* XML has no way to write these two. */
    g_string_replace(lines, "\xef\xbf\xbe", "\\ufffe", 0);
    g_string_replace(lines, "\xef\xbf\xbf", "\\uffff", 0);
    g_autofree char *escaped = g_markup_escape_text(lines->str, -1);
    g_string_append(out, escaped);
}
