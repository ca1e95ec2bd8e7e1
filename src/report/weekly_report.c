/* The report on a period. This file gives the SQL in reports/weekly its calendar and settings; that does the rest. */
#include "base/names.h"
#include "engine/config.h"
#include "engine/fingerprint.h"
#include "report/calendar.h"
#include "report/document.h"
#include "report/page.h"
#include "report/rows.h"

#include <string.h>

enum {
    TREND_WEEKS = 12,
    MOST_ROWS_IN_HTML = 1000,
    MOST_ROWS_IN_MARKDOWN = 20,
};

static const char *const tables[] = {"damage", "findings", "regressions", "failures", "workloads", "wasters",
                                     "owners", "queues",   "small_files", "trend",    "unread",    NULL};

typedef struct {
    const sw_config *config;
    GTimeZone *zone;
    sw_store *store; /* once it has the functions below */
} surroundings;

static void local_time(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    const surroundings *around = sqlite3_user_data(call);
    if (sqlite3_value_type(values[0]) != SQLITE_NULL)
        sqlite3_result_text(call, sw_format_time(sqlite3_value_int64(values[0]), around->zone).text, -1,
                            SQLITE_TRANSIENT);
}

static void local_week(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    const surroundings *around = sqlite3_user_data(call);
    sqlite3_result_text(call, sw_week_of(sqlite3_value_int64(values[0]), 0, around->zone).week.text, -1,
                        SQLITE_TRANSIENT);
}

/* The workload that the first matching pattern of the settings gives a name, or NULL. */
static void grouped_name(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    const GArray *patterns = ((const surroundings *)sqlite3_user_data(call))->config->workloads;
    const char *name = (const char *)sqlite3_value_text(values[0]);
    for (guint i = 0; i < patterns->len && name && g_utf8_validate(name, -1, NULL); i++) {
        const sw_workload_pattern *workload = &g_array_index(patterns, sw_workload_pattern, i);
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(workload->pattern, name, 0, &match)) {
            const char *form = workload->name                            ? workload->name
                               : g_match_info_get_match_count(match) > 1 ? "\\1"
                                                                         : "\\0";
            sqlite3_result_text(call, g_match_info_expand_references(match, form, NULL), -1, g_free);
            return;
        }
    }
}

static void stable_name(sqlite3_context *call, int count G_GNUC_UNUSED, sqlite3_value **values)
{
    if (sqlite3_value_type(values[0]) != SQLITE_NULL)
        sqlite3_result_text(call, sw_stable_name((const char *)sqlite3_value_text(values[0])), -1, g_free);
}

static void set_functions(sw_store *store, surroundings *around)
{
    sqlite3 *db = sw_store_db(store);
    sqlite3_create_function(db, "local_time", 1, SQLITE_UTF8, around, around ? local_time : NULL, NULL, NULL);
    sqlite3_create_function(db, "local_week", 1, SQLITE_UTF8, around, around ? local_week : NULL, NULL, NULL);
    sqlite3_create_function(db, "grouped_name", 1, SQLITE_UTF8, around, around ? grouped_name : NULL, NULL, NULL);
    sqlite3_create_function(db, "stable_name", 1, SQLITE_UTF8, NULL, around ? stable_name : NULL, NULL, NULL);
}

static void surroundings_clear(surroundings *around)
{
    if (around->store)
        set_functions(around->store, NULL);
    g_clear_pointer(&around->zone, g_time_zone_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(surroundings, surroundings_clear)

static sw_status choose_zone(const char *name, surroundings *around, sw_error *error)
{
    GTimeZone *set = around->config->zone;
    around->zone = name ? g_time_zone_new_identifier(name) : set ? g_time_zone_ref(set) : g_time_zone_new_utc();
    if (!around->zone)
        return sw_fail(error, SW_ERROR_USAGE, "\"%s\" is not a time zone, such as Europe/Berlin", name);
    return SW_OK;
}

static sw_status add_span(sw_document *document, const char *kind, sw_period period, sw_error *error)
{
    sw_document_set_text(document, ":kind", kind);
    sw_document_set_text(document, ":week", *period.week.text ? period.week.text : NULL);
    sw_document_set_int(document, ":started_at", period.started_at);
    sw_document_set_int(document, ":ended_at", period.ended_at);
    return sw_document_execute(document, "add_span", error);
}

static sw_status add_spans(sw_document *document, sw_period period, GTimeZone *zone, sw_error *error)
{
    SW_TRY(sw_document_execute(document, "spans", error));
    SW_TRY(add_span(document, "now", period, error));
    SW_TRY(add_span(document, "before", sw_period_before(&period, zone), error));
    g_autoptr(sqlite3_stmt) query = NULL;
    int64_t last_activity = 0;
    SW_TRY(sw_document_prepare(document, "last_activity", &query, error));
    while (sw_sql_next(query, error))
        last_activity = sw_sql_int(query, 0);
    SW_TRY(error->status);
    for (int weeks = 1 - TREND_WEEKS; weeks <= 0; weeks++)
        SW_TRY(add_span(document, "trend", sw_week_of(last_activity, weeks, zone), error));
    return SW_OK;
}

static sw_status refuse_if_empty(sw_document *document, sw_error *error)
{
    g_autoptr(sqlite3_stmt) query = NULL;
    SW_TRY(sw_document_prepare(document, "why_empty", &query, error));
    if (sw_sql_next(query, error))
        return sw_fail(error, SW_ERROR_INPUT, "%s", sw_sql_text(query, 0));
    return error->status;
}

static sw_status find_causes(sw_document *document, sw_error *error)
{
    g_autoptr(sqlite3_stmt) pairs = NULL;
    g_autoptr(sqlite3_stmt) cause = NULL;
    SW_TRY(sw_document_prepare(document, "regressed_pairs", &pairs, error));
    SW_TRY(sw_sql_prepare(document->store, "reports/compare/queries.sql", "likely_cause", &cause, error));
    while (sw_sql_next(pairs, error)) {
        sw_sql_bind_int(cause, ":before", sw_sql_int(pairs, 0));
        sw_sql_bind_int(cause, ":after", sw_sql_int(pairs, 1));
        sw_document_set_int(document, ":after", sw_sql_int(pairs, 1));
        while (sw_sql_next(cause, error)) {
            sw_document_set_text(document, ":cause", sw_sql_text(cause, 0));
            SW_TRY(sw_document_execute(document, "keep_cause", error));
        }
        SW_TRY(error->status);
    }
    return error->status;
}

static sw_status read_price(sw_document *document, const sw_config *config, const char *text, sw_error *error)
{
    double price = config->price_per_core_hour;
    if (text && !sw_parse_quantity(text, SW_UNIT_NUMBER, NULL, &price))
        return sw_fail(error, SW_ERROR_USAGE, "\"%s\" is not a price for one core-hour, such as 0.05", text);
    if (price >= 0)
        sw_document_set_real(document, ":price", price);
    sw_document_set_text(document, ":currency", config->currency);
    return SW_OK;
}

static bool keep_going(void *context G_GNUC_UNUSED)
{
    return true;
}

static sw_status render_csv(sw_document *document, const char *table, char **text, sw_error *error)
{
    g_autoptr(sqlite3_stmt) query = NULL;
    g_autoptr(GString) out = g_string_new(NULL);
    SW_TRY(sw_document_prepare(document, table, &query, error));
    SW_TRY(sw_rows_put_csv(out, query, keep_going, NULL, error));
    *text = g_string_free(g_steal_pointer(&out), false);
    return SW_OK;
}

static sw_status render_page(sw_document *document, const char *format, char **text, sw_error *error)
{
    sw_json_text(document->json, "version", SW_VERSION);
    SW_TRY(sw_document_row(document, "period", error));
    SW_TRY(sw_document_row(document, "summary", error));
    for (const char *const *table = tables; *table; table++)
        SW_TRY(sw_document_rows(document, *table, error));
    g_autofree char *json = sw_document_finish(document);
    return sw_page_render("reports/weekly/", json, format, text, error);
}

static sw_status check_table(const char *table, const char *format, sw_error *error)
{
    if (table && !g_str_equal(format, "csv"))
        return sw_fail(error, SW_ERROR_USAGE, "a table is chosen only for csv; %s holds them all", format);
    if (!table || g_strv_contains(tables, table))
        return SW_OK;
    g_autofree char *fault = sw_unknown_name("table", table, tables);
    return sw_fail(error, SW_ERROR_USAGE, "%s", fault);
}

sw_status sw_weekly_report(sw_store *store, const sw_config *config, const sw_weekly_options *options,
                           const char *format, char **text, sw_error *error)
{
    g_auto(surroundings) around = {.config = config};
    sw_period period;
    SW_TRY(check_table(options->table, format, error));
    SW_TRY(choose_zone(options->time_zone, &around, error));
    SW_TRY(sw_period_choose(options, around.zone, &period, error));
    set_functions(around.store = store, &around);

    g_auto(sw_document) document = {0};
    SW_TRY(sw_document_open(&document, store, "reports/weekly/gather.sql", error));
    SW_TRY(read_price(&document, config, options->price, error));
    sw_document_set_text(&document, ":zone", g_time_zone_get_identifier(around.zone));
    sw_document_set_text(&document, ":workload_property", config->workload_property);
    sw_document_set_text(&document, ":owner_property", config->owner_property);
    sw_document_set_int(&document, ":limit",
                        g_str_equal(format, "html")       ? MOST_ROWS_IN_HTML
                        : g_str_equal(format, "markdown") ? MOST_ROWS_IN_MARKDOWN
                                                          : -1);
    SW_TRY(add_spans(&document, period, around.zone, error));
    SW_TRY(sw_document_execute(&document, "usage", error));
    SW_TRY(refuse_if_empty(&document, error));
    SW_TRY(sw_document_execute(&document, "troubles", error));
    SW_TRY(find_causes(&document, error));
    document.file = "reports/weekly/tables.sql";
    if (g_str_equal(format, "csv"))
        return render_csv(&document, options->table ? options->table : "workloads", text, error);
    return render_page(&document, format, text, error);
}
