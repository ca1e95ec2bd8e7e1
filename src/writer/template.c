#include "writer/template.h"

#include "base/template.h"
#include "writer/quote.h"

#include <stdbool.h>
#include <string.h>

static sw_code code_of(const sw_slot *slot)
{
    return g_str_has_suffix(slot->path, ".py.in")      ? SW_CODE_PYTHON
           : g_str_has_suffix(slot->path, ".scala.in") ? SW_CODE_SCALA
           : g_str_has_suffix(slot->path, ".sql.in")   ? SW_CODE_SQL
           : g_str_has_suffix(slot->path, ".sh.in")    ? SW_CODE_SHELL
                                                       : SW_CODE_PROSE;
}

static void put_name(const sw_slot *slot, const sw_tree *const *parts, size_t count)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        g_string_append(name, i ? "." : "");
        const char *part = YAJL_IS_STRING(parts[i]) ? parts[i]->u.string : "";
        /* As a database, the word needs no quotes. */
        if (i + 1 < count && strcmp(part, "default") == 0)
            g_string_append(name, part);
        else
            sw_quote_name_part(name, part);
    }
    if (code_of(slot) == SW_CODE_SQL)
        sw_quote_sql_name(slot->out, name->str);
    else
        sw_quote_literal(slot->out, code_of(slot), name->str);
}

static void put_text(const sw_slot *slot, const sw_tree *value)
{
    const char *text = value->u.string;
    if (strcmp(slot->filter, "name") == 0) {
        put_name(slot, &value, 1);
    } else if (strcmp(slot->filter, "code") == 0) {
        g_string_append(slot->out, text);
    } else if (strcmp(slot->filter, "glob") == 0) {
        g_autoptr(GString) pattern = g_string_new(NULL);
        sw_quote_glob(pattern, text);
        sw_quote_literal(slot->out, code_of(slot), pattern->str);
    } else {
        sw_quote_literal(slot->out, code_of(slot), text);
    }
}

static void put_value(const sw_slot *slot, const sw_tree *value)
{
    bool python = code_of(slot) == SW_CODE_PYTHON;
    if (YAJL_IS_STRING(value)) {
        put_text(slot, value);
    } else if (YAJL_IS_NUMBER(value)) {
        g_string_append(slot->out, value->u.number.r);
    } else if (YAJL_IS_ARRAY(value) && strcmp(slot->filter, "table") == 0) {
        put_name(slot, (const sw_tree *const *)value->u.array.values, value->u.array.len);
    } else if (YAJL_IS_ARRAY(value)) {
        for (size_t i = 0; i < value->u.array.len; i++) {
            g_string_append(slot->out, i ? ", " : "");
            put_value(slot, value->u.array.values[i]);
        }
    } else if (YAJL_IS_TRUE(value)) {
        g_string_append(slot->out, python ? "True" : "true");
    } else if (YAJL_IS_FALSE(value)) {
        g_string_append(slot->out, python ? "False" : "false");
    } else {
        g_string_append(slot->out, python ? "None" : "null");
    }
}

static void put_literal(const sw_slot *slot, const char *text)
{
    sw_quote_literal(slot->out, code_of(slot), text);
}

sw_status sw_template_fill(GString *out, const char *path, const char *values_json, sw_error *error)
{
    return sw_fill(out, &(sw_dialect){put_value, put_literal, NULL}, path, values_json, error);
}
