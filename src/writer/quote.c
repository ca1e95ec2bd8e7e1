#include "writer/quote.h"

#include <stdbool.h>
#include <string.h>

#define WORD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

static bool is_visible(gunichar character)
{
    GUnicodeType type = g_unichar_type(character);
    return g_unichar_isprint(character) && type != G_UNICODE_LINE_SEPARATOR && type != G_UNICODE_PARAGRAPH_SEPARATOR;
}

static bool all_visible(const char *text)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (!is_visible(g_utf8_get_char(at)))
            return false;
    return true;
}

static bool is_made_of(const char *text, const char *characters)
{
    return *text && text[strspn(text, characters)] == '\0';
}

/* Spark replaces ${env:NAME} and its kin anywhere in a statement, even in literals and comments. */
static bool starts_variable(const char *at)
{
    return at[0] == '$' && at[1] == '{';
}

static void put_escape(GString *out, sw_code code, const char *at)
{
    gunichar character = g_utf8_get_char(at);
    if (character == '\n' || character == '\r' || character == '\t')
        g_string_append(out, character == '\n' ? "\\n" : character == '\r' ? "\\r" : "\\t");
    else if (code == SW_CODE_SHELL)
        for (const char *byte = at; byte < g_utf8_next_char(at); byte++)
            g_string_append_printf(out, "\\%03o", (unsigned char)*byte);
    else if (character <= 0xffff)
        g_string_append_printf(out, "\\u%04x", character);
    else if (code == SW_CODE_PYTHON)
        g_string_append_printf(out, "\\U%08x", character);
    else
        g_string_append_printf(out, "\\u%04x\\u%04x", 0xd7c0 + (character >> 10), 0xdc00 + (character & 0x3ff));
}

static void put_escaped(GString *out, sw_code code, char quote, const char *text)
{
    g_string_append_c(out, quote);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        if (*at == quote || *at == '\\')
            g_string_append_c(out, '\\');
        if (!is_visible(g_utf8_get_char(at)) || (code == SW_CODE_SQL && starts_variable(at)))
            put_escape(out, code, at);
        else
            g_string_append_len(out, at, g_utf8_next_char(at) - at);
    }
    g_string_append_c(out, quote);
}

void sw_quote_literal(GString *out, sw_code code, const char *text)
{
    if (code == SW_CODE_PROSE) {
        sw_quote_comment(out, text);
    } else if (code != SW_CODE_SHELL) {
        put_escaped(out, code, code == SW_CODE_SQL ? '\'' : '"', text);
    } else if (is_made_of(text, WORD_CHARACTERS "-./:=,+@%")) {
        g_string_append(out, text);
    } else if (all_visible(text)) {
        g_autofree char *quoted = g_shell_quote(text);
        g_string_append(out, quoted);
    } else {
        g_string_append_c(out, '$');
        put_escaped(out, code, '\'', text);
    }
}

void sw_quote_comment(GString *out, const char *text)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        /* Scala 2.12 decodes \u000a in a comment, and a backslash carries a SQL comment on to the next line. */
        bool acts = (*at == '\\' && (at[1] == 'u' || at[1] == '\0')) || starts_variable(at);
        /* In a file's first lines, Python obeys "coding: NAME". */
        acts = acts || ((*at == ':' || *at == '=') && at - text >= 6 && strncmp(at - 6, "coding", 6) == 0);
        if (character == '\n')
            g_string_append(out, "\\n");
        else if (acts || !is_visible(character))
            g_string_append_printf(out, character < 0x100 ? "\\x%02x" : "\\x{%x}", character);
        else
            g_string_append_len(out, at, g_utf8_next_char(at) - at);
    }
}

/* The words that mean something else where a column can stand, with or without ANSI keywords. */
static bool is_reserved(const char *word)
{
    static const char reserved[] =
        " all and anti any as authorization between both by call case cast check collate collation column constraint"
        " create cross current_date current_time current_timestamp current_user default distinct else end escape except"
        " execute exists false fetch filter for foreign from full grant group having in inner intersect interval into"
        " is join lateral leading left like limit minus natural not null offset on only or order outer overlaps primary"
        " recursive references right select semi session_user some sql table then time to trailing true union unique"
        " unknown user using when where window with within ";
    g_autofree char *lower = g_ascii_strdown(word, -1);
    g_autofree char *spaced = g_strconcat(" ", lower, " ", NULL);
    return strstr(reserved, spaced) != NULL;
}

void sw_quote_name_part(GString *out, const char *part)
{
    if (is_made_of(part, WORD_CHARACTERS) && !g_ascii_isdigit(*part) && !is_reserved(part)) {
        g_string_append(out, part);
        return;
    }
    g_string_append_c(out, '`');
    for (const char *at = part; *at; at++)
        g_string_append_len(out, *at == '`' ? "``" : at, *at == '`' ? 2 : 1);
    g_string_append_c(out, '`');
}

bool sw_fits_backquotes(const char *name)
{
    /* Backquotes have no escapes, and spark-sql does not see them when it splits a script into statements. */
    return all_visible(name) && !strpbrk(name, ";'\"\\") && !strstr(name, "${") && !strstr(name, "--") &&
           !strstr(name, "/*");
}

void sw_quote_sql_name(GString *out, const char *name)
{
    if (sw_fits_backquotes(name)) {
        g_string_append(out, name);
        return;
    }
    g_string_append(out, "IDENTIFIER(");
    sw_quote_literal(out, SW_CODE_SQL, name);
    g_string_append_c(out, ')');
}

void sw_quote_glob(GString *out, const char *path)
{
    for (const char *at = path; *at; at++) {
        if (strchr(SW_GLOB_CHARACTERS, *at))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
}
