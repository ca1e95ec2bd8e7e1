#include "store/functions.h"

#include "base/error_text.h"
#include "base/names.h"
#include "base/units.h"

const char *sw_value_text(sqlite3_value *value)
{
    return (const char *)sqlite3_value_text(value);
}

static void give_text(sqlite3_context *call, const char *text)
{
    sqlite3_result_text(call, text, -1, SQLITE_TRANSIENT);
}

static void setting(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    if (!sw_value_text(values[2]))
        return;
    sw_error error;
    g_autoptr(sqlite3_stmt) query = NULL;
    if (sw_sql_prepare(sqlite3_user_data(call), "src/store/functions.sql", "setting", &query, &error) != SW_OK) {
        sqlite3_result_error(call, error.message, -1);
        return;
    }
    g_autofree char *path = g_strconcat("$.\"", sw_value_text(values[2]), "\"", NULL);
    sw_sql_bind_text(query, ":path", path);
    sqlite3_bind_value(query, sqlite3_bind_parameter_index(query, ":run"), values[0]);
    sqlite3_bind_value(query, sqlite3_bind_parameter_index(query, ":execution_id"), values[1]);
    if (sw_sql_next(query, &error))
        sqlite3_result_value(call, sqlite3_column_value(query, 0));
    else
        sqlite3_result_error(call, error.message, -1);
}

static guint64 next_version_part(const char **version)
{
    char *end = NULL;
    guint64 part = g_ascii_strtoull(*version, &end, 10);
    *version = *end == '.' ? end + 1 : "";
    return part;
}

static void version_at_least(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    const char *version = sw_value_text(values[0]);
    const char *least = sw_value_text(values[1]);
    guint64 have = 0;
    guint64 want = 0;
    while (*least && have == want) {
        have = next_version_part(&version);
        want = next_version_part(&least);
    }
    sqlite3_result_int(call, have >= want);
}

static void parse_quantity(sqlite3_context *call, const char *text, sw_unit_kind kind, const char *bare_unit)
{
    double value = 0;
    bool negative = *text == '-'; /* how Spark switches a limit off */
    if (sw_parse_quantity(text + negative, kind, bare_unit, &value))
        sqlite3_result_int64(call, (int64_t)(negative ? -value : value));
}

static void parse_size(sqlite3_context *call, int count, sqlite3_value **values)
{
    parse_quantity(call, sw_value_text(values[0]), SW_UNIT_SIZE, count > 1 ? sw_value_text(values[1]) : "B");
}

static void parse_duration(sqlite3_context *call, int count, sqlite3_value **values)
{
    parse_quantity(call, sw_value_text(values[0]), SW_UNIT_DURATION, count > 1 ? sw_value_text(values[1]) : "ms");
}

static void format_count(sqlite3_context *call, int count, sqlite3_value **values)
{
    int64_t number = sqlite3_value_int64(values[0]);
    if (count == 1)
        give_text(call, sw_format_count(number).text);
    else
        give_text(
            call,
            sw_format_counted(number, sw_value_text(values[1]), count > 2 ? sw_value_text(values[2]) : NULL).text);
}

static void format_bytes(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    give_text(call, sw_format_bytes(sqlite3_value_int64(values[0])).text);
}

static void format_duration(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    give_text(call, sw_format_duration(sqlite3_value_int64(values[0])).text);
}

static void format_time(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    give_text(call, sw_format_time(sqlite3_value_int64(values[0]), NULL).text);
}

static void format_percent(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    give_text(call, sw_format_percent(sqlite3_value_double(values[0])).text);
}

static void format_target(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    give_text(call, sw_target_label(sw_value_text(values[0])));
}

/* A dotted name as Spark SQL reads it: in backticks, unless it is plain. */
static void spark_name(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    const char *text = sw_value_text(values[0]);
    GString *name = g_string_new(text);
    if (text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.")]) {
        g_string_replace(name, "`", "``", 0);
        g_string_replace(name, ".", "`.`", 0);
        g_string_append_c(g_string_prepend_c(name, '`'), '`');
    }
    sqlite3_result_text(call, g_string_free(name, false), -1, g_free);
}

static void spark_string(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    g_autoptr(GString) text = g_string_new(sw_value_text(values[0]));
    g_string_replace(text, "\\", "\\\\", 0);
    g_string_replace(text, "'", "\\'", 0);
    sqlite3_result_text(call, g_strconcat("'", text->str, "'", NULL), -1, g_free);
}

static void error_headline(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    sqlite3_result_text(call, sw_error_headline(sw_value_text(values[0])), -1, g_free);
}

static void error_kind(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    sqlite3_result_text(call, sw_error_kind(sw_value_text(values[0])), -1, g_free);
}

static void job_matches(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    sqlite3_result_int(call, sw_job_matches(sw_value_text(values[0]), sw_value_text(values[1])));
}

static void target_matches(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    sqlite3_result_int(call, sw_target_matches(sw_value_text(values[0]), sw_value_text(values[1])));
}

static void free_regex(void *regex)
{
    g_regex_unref(regex);
}

/* SQLite keeps the compiled pattern for as long as that argument stays the same. */
static GMatchInfo *search(sqlite3_context *call, sqlite3_value **values, int pattern)
{
    GRegex *kept = sqlite3_get_auxdata(call, pattern);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GRegex) regex = kept ? g_regex_ref(kept) : g_regex_new(sw_value_text(values[pattern]), 0, 0, &failure);
    if (failure) {
        sqlite3_result_error(call, failure->message, -1);
        return NULL;
    }
    if (!kept)
        sqlite3_set_auxdata(call, pattern, g_regex_ref(regex), free_regex);
    const char *text = sw_value_text(values[1 - pattern]);
    GMatchInfo *match = NULL;
    g_regex_match(regex, g_utf8_validate(text, -1, NULL) ? text : "", 0, &match);
    return match;
}

static void regexp(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    g_autoptr(GMatchInfo) match = search(call, values, 0);
    if (match)
        sqlite3_result_int(call, g_match_info_matches(match));
}

static void regexp_extract(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    g_autoptr(GMatchInfo) match = search(call, values, 1);
    if (match && g_match_info_matches(match))
        sqlite3_result_text(call, g_match_info_fetch(match, g_match_info_get_match_count(match) > 1), -1, g_free);
}

typedef struct {
    const char *name;
    int least, most; /* arguments */
    void (*call)(sqlite3_context *call, int count, sqlite3_value **values);
} function;

static void call_unless_null(sqlite3_context *call, int count, sqlite3_value **values)
{
    for (int i = 0; i < count; i++)
        if (sqlite3_value_type(values[i]) == SQLITE_NULL)
            return;
    ((const function *)sqlite3_user_data(call))->call(call, count, values);
}

static void without_settings(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values G_GNUC_UNUSED)
{
    sqlite3_result_null(call);
}

void sw_store_add_functions(sw_store *store)
{
    static const function functions[] = {
        {"version_at_least", 2, 2, version_at_least},
        {"parse_size", 1, 2, parse_size},
        {"parse_duration", 1, 2, parse_duration},
        {"format_count", 1, 3, format_count},
        {"format_bytes", 1, 1, format_bytes},
        {"format_duration", 1, 1, format_duration},
        {"format_time", 1, 1, format_time},
        {"format_percent", 1, 1, format_percent},
        {"format_target", 1, 1, format_target},
        {"spark_name", 1, 1, spark_name},
        {"spark_string", 1, 1, spark_string},
        {"job_matches", 2, 2, job_matches},
        {"target_matches", 2, 2, target_matches},
        {"regexp", 2, 2, regexp},
        {"regexp_extract", 2, 2, regexp_extract},
        {"error_headline", 1, 1, error_headline},
        {"error_kind", 1, 1, error_kind},
    };
    sqlite3 *db = sw_store_db(store);
    for (const function *f = functions; f < functions + G_N_ELEMENTS(functions); f++)
        for (int count = f->least; count <= f->most; count++)
            sqlite3_create_function(db, f->name, count, SQLITE_UTF8 | SQLITE_DETERMINISTIC, (void *)f, call_unless_null,
                                    NULL, NULL);
    sqlite3_create_function(db, "setting", 3, SQLITE_UTF8, store, setting, NULL, NULL);
    /* Until sw_config_attach adds the one with an exact count of arguments, which SQLite prefers. */
    sqlite3_create_function(db, "waiver", -1, SQLITE_UTF8, NULL, without_settings, NULL, NULL);
}
