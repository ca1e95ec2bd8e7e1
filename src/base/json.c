#include "base/json.h"

#include "base/unknown.h"

#include <math.h>
#include <string.h>
#include <yajl/yajl_gen.h>

struct sw_json {
    yajl_gen generator;
    GString *out;
};

static void append(void *out, const char *text, size_t length)
{
    g_string_append_len(out, text, (gssize)length);
}

sw_json *sw_json_new(GString *out, bool indented)
{
    sw_json *json = g_new(sw_json, 1);
    json->out = out;
    json->generator = yajl_gen_alloc(NULL);
    yajl_gen_config(json->generator, yajl_gen_print_callback, append, out);
    yajl_gen_config(json->generator, yajl_gen_beautify, (int)indented);
    yajl_gen_config(json->generator, yajl_gen_indent_string, "  ");
    return json;
}

void sw_json_free(sw_json *json)
{
    if (!json)
        return;
    yajl_gen_free(json->generator);
    g_free(json);
}

/* yajl leaves the controls U+0080 to U+009F as they are, and a terminal would obey them. */
static void escape_high_controls(GString *out, size_t from)
{
    if (!memchr(out->str + from, 0xc2, out->len - from))
        return;
    g_autofree char *written = g_strdup(out->str + from);
    g_string_truncate(out, from);
    for (const unsigned char *c = (const unsigned char *)written; *c; c++) {
        if (c[0] == 0xc2 && c[1] <= 0x9f)
            g_string_append_printf(out, "\\u%04x", *++c);
        else
            g_string_append_c(out, (char)*c);
    }
}

static void put_string(sw_json *json, const char *text)
{
    g_autofree char *repaired = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    const char *valid = repaired ? repaired : text;
    size_t from = json->out->len;
    yajl_gen_string(json->generator, (const unsigned char *)valid, strlen(valid));
    escape_high_controls(json->out, from);
}

static yajl_gen member(sw_json *json, const char *key)
{
    if (key)
        put_string(json, key);
    return json->generator;
}

/* yajl would spread an empty object or array over three lines. */
static void close_up(GString *out)
{
    size_t bracket = out->len;
    while (bracket > 0 && g_ascii_isspace(out->str[bracket - 1]))
        bracket--;
    if (bracket-- == 0)
        return;
    size_t inside = bracket;
    while (inside > 0 && g_ascii_isspace(out->str[inside - 1]))
        inside--;
    if (inside > 0 && (out->str[inside - 1] == '[' || out->str[inside - 1] == '{'))
        g_string_erase(out, (gssize)inside, (gssize)(bracket - inside));
}

void sw_json_object(sw_json *json, const char *key)
{
    yajl_gen_map_open(member(json, key));
}

void sw_json_object_end(sw_json *json)
{
    yajl_gen_map_close(json->generator);
    close_up(json->out);
}

void sw_json_array(sw_json *json, const char *key)
{
    yajl_gen_array_open(member(json, key));
}

void sw_json_array_end(sw_json *json)
{
    yajl_gen_array_close(json->generator);
    close_up(json->out);
}

void sw_json_raw(sw_json *json, const char *key, const char *value)
{
    const char *text = value ? value : "null";
    /* yajl copies a number's text without looking at it. */
    yajl_gen_number(member(json, key), text, strlen(text));
}

void sw_json_text(sw_json *json, const char *key, const char *value)
{
    member(json, key);
    if (value)
        put_string(json, value);
    else
        yajl_gen_null(json->generator);
}

void sw_json_texts(sw_json *json, const char *key, const char *const *texts)
{
    sw_json_array(json, key);
    for (; *texts; texts++)
        sw_json_text(json, NULL, *texts);
    sw_json_array_end(json);
}

void sw_json_int(sw_json *json, const char *key, int64_t value)
{
    if (value == SW_UNKNOWN)
        yajl_gen_null(member(json, key));
    else
        yajl_gen_integer(member(json, key), value);
}

void sw_json_real(sw_json *json, const char *key, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    sw_json_raw(json, key, isfinite(value) ? g_ascii_formatd(text, sizeof text, "%.15g", value) : NULL);
}

void sw_json_bool(sw_json *json, const char *key, bool value)
{
    yajl_gen_bool(member(json, key), value);
}

void sw_json_column(sw_json *json, const char *key, sqlite3_stmt *query, int column)
{
    switch (sqlite3_column_type(query, column)) {
    case SQLITE_INTEGER:
        yajl_gen_integer(member(json, key), sqlite3_column_int64(query, column));
        break;
    case SQLITE_FLOAT:
        sw_json_real(json, key, sqlite3_column_double(query, column));
        break;
    default:
        sw_json_text(json, key, (const char *)sqlite3_column_text(query, column));
    }
}

void sw_json_member(sw_json *json, const char *name, sqlite3_stmt *query, int column)
{
    if (g_str_has_suffix(name, "_json")) {
        g_autofree char *key = g_strndup(name, strlen(name) - strlen("_json"));
        sw_json_raw(json, key, (const char *)sqlite3_column_text(query, column));
    } else {
        sw_json_column(json, name, query, column);
    }
}

void sw_json_columns(sw_json *json, sqlite3_stmt *query)
{
    for (int column = 0; column < sqlite3_column_count(query); column++)
        sw_json_member(json, sqlite3_column_name(query, column), query, column);
}
