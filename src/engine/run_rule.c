#include "engine/run_rule.h"

#include "base/json.h"
#include "base/names.h"
#include "engine/fingerprint.h"
#include "store/guard.h"
#include "store/id_table.h"

#include <string.h>

#define QUERIES "src/engine/judge.sql"

/* clang-format off */
enum {
    RUN, TARGET_KEY, SEVERITY, BASIS, MESSAGE, FIX, EXECUTION_ID, STAGE_ID, OPERATOR_ID, WRITE_ID, TARGET, HARM,
    CALL_SITE, AT, WORKLOAD, IDENTITY, NOT_CHECKED, RECOVERABLE_MS, COLUMN_COUNT
};
static const char *const column_names[] = {
    "run", "target_key", "severity", "basis", "message", "fix", "execution_id", "stage_id", "operator_id", "write_id",
    "target", "harm", "call_site", "at", "workload", "identity", "not_checked", "evidence_recoverable_ms", NULL,
};
/* clang-format on */

typedef struct {
    const sw_rule *rule;
    sqlite3_stmt *query;
    int columns[COLUMN_COUNT]; /* where each is in the result; -1 reads as NULL */
} result;

/* SQLite names the word that it stumbled on, last or in quotes, but not its place. */
static int line_of_fault(const sw_rule *rule, const char *cause)
{
    const char *quote = strchr(cause, '"');
    const char *colon = strrchr(cause, ':');
    const char *start = quote ? quote + 1 : colon && colon[1] ? colon + 2 : "";
    g_autofree char *word = g_strndup(start, strcspn(start, "\""));
    const char *query = strstr(rule->text, "*/");
    const char *at = *word ? strstr(query, word) : NULL;
    int line = 1;
    for (const char *c = rule->text; c < (at ? at : query); c++)
        line += *c == '\n';
    return line + !at;
}

sw_status sw_rule_blame(const sw_rule *rule, sw_error *error)
{
    g_autofree char *cause = g_strdup(error->message);
    sw_status status = error->status;
    return sw_fail(error, status, "%s:%d: %s", rule->path, line_of_fault(rule, cause), cause);
}

static sw_status find_columns(result *rows, sw_error *error)
{
    for (int known = 0; known < COLUMN_COUNT; known++)
        rows->columns[known] = -1;
    for (int i = 0; i < sqlite3_column_count(rows->query); i++) {
        const char *name = sqlite3_column_name(rows->query, i);
        int known = 0;
        while (known < COLUMN_COUNT && strcmp(column_names[known], name) != 0)
            known++;
        if (known < COLUMN_COUNT) {
            rows->columns[known] = i;
        } else if (!g_str_has_prefix(name, "evidence_") && !g_str_has_prefix(name, "detail_")) {
            g_autofree char *fault = sw_unknown_name("column", name, column_names);
            return sw_fail(error, SW_ERROR_INPUT, "%s", fault);
        }
    }
    if (rows->columns[RUN] < 0 || (rows->rule->scope == SW_SCOPE_TARGET && rows->columns[TARGET_KEY] < 0))
        return sw_fail(error, SW_ERROR_INPUT, "the result needs the column %s",
                       rows->columns[RUN] < 0 ? "run" : "target_key");
    return SW_OK;
}

static sw_status bind_thresholds(const result *rows, sw_error *error)
{
    const GArray *thresholds = rows->rule->thresholds;
    for (int i = 1; i <= sqlite3_bind_parameter_count(rows->query); i++) {
        const char *name = sqlite3_bind_parameter_name(rows->query, i);
        guint known = 0;
        while (name && known < thresholds->len &&
               strcmp(g_array_index(thresholds, sw_threshold, known).name, name + 1) != 0)
            known++;
        if (!name || known == thresholds->len)
            return sw_fail(error, SW_ERROR_INPUT, "the header has no threshold for \"%s\"", name ? name : "?");
        const sw_threshold *threshold = &g_array_index(thresholds, sw_threshold, known);
        if (threshold->kind != SW_UNIT_SHARE && threshold->value == (double)(int64_t)threshold->value)
            sqlite3_bind_int64(rows->query, i, (int64_t)threshold->value);
        else
            sqlite3_bind_double(rows->query, i, threshold->value);
    }
    return SW_OK;
}

static const char *text_of(const result *rows, int column)
{
    return rows->columns[column] < 0 ? NULL : sw_sql_text(rows->query, rows->columns[column]);
}

/* Binds each column to the parameter of its name. */
static sw_status prepare_with_row(sw_rule_runner *runner, const char *name, sqlite3_stmt **statement,
                                  const result *rows, sw_error *error)
{
    if (!*statement)
        SW_TRY(sw_sql_prepare(runner->store, QUERIES, name, statement, error));
    sqlite3_reset(*statement);
    sqlite3_clear_bindings(*statement);
    for (int i = 1; i <= sqlite3_bind_parameter_count(*statement); i++) {
        const char *parameter = sqlite3_bind_parameter_name(*statement, i) + 1;
        for (int known = 0; known < COLUMN_COUNT; known++)
            if (rows->columns[known] >= 0 && strcmp(column_names[known], parameter) == 0)
                sqlite3_bind_value(*statement, i, sqlite3_column_value(rows->query, rows->columns[known]));
    }
    sw_sql_bind_text(*statement, ":rule", rows->rule->name);
    if (rows->rule->scope != SW_SCOPE_TARGET)
        sw_sql_bind_int(*statement, ":target_key", SW_UNKNOWN);
    return SW_OK;
}

/* The columns whose names have a prefix, as a JSON object. */
static void bind_object(sqlite3_stmt *insert, const char *parameter, sqlite3_stmt *query, const char *prefix)
{
    g_autoptr(GString) text = g_string_sized_new(256);
    g_autoptr(sw_json) json = sw_json_new(text, false);
    sw_json_object(json, NULL);
    for (int i = 0; i < sqlite3_column_count(query); i++) {
        const char *name = sqlite3_column_name(query, i);
        if (g_str_has_prefix(name, prefix) && sqlite3_column_type(query, i) != SQLITE_NULL)
            sw_json_member(json, name + strlen(prefix), query, i);
    }
    sw_json_object_end(json);
    sw_sql_bind_text(insert, parameter, text->str);
}

static void bind_place(sqlite3_stmt *insert, const result *rows, sqlite3_stmt *place)
{
    const char *workload = text_of(rows, WORKLOAD) ? text_of(rows, WORKLOAD) : sw_sql_text(place, 0);
    const char *call_site = text_of(rows, CALL_SITE) ? text_of(rows, CALL_SITE) : sw_sql_text(place, 2);
    sw_sql_bind_text(insert, ":workload", workload);
    sw_sql_bind_text(insert, ":call_site", call_site);
    sw_sql_bind_int(insert, ":execution_id", sw_sql_int(place, 3));
    if (!text_of(rows, AT))
        sw_sql_bind_int(insert, ":at", sw_sql_int(place, 1));

    /* Lines move with every edit, and the checkout's folder with every machine. */
    int line = 0;
    g_autofree char *file = text_of(rows, TARGET) ? NULL : sw_call_site_file(call_site, &line);
    g_autofree char *name = file ? g_path_get_basename(file) : NULL;
    const char *identity = text_of(rows, IDENTITY) ? text_of(rows, IDENTITY) : name;
    sw_sql_bind_text(insert, ":fingerprint",
                     sw_fingerprint(rows->rule->name, workload, text_of(rows, TARGET), identity).text);
}

static sw_status store_row(sw_rule_runner *runner, const result *rows, sw_error *error)
{
    static const char *const bases[] = {"observed", "inferred", "estimated", NULL};
    if (text_of(rows, NOT_CHECKED)) {
        SW_TRY(prepare_with_row(runner, "add_unchecked", &runner->add_unchecked, rows, error));
        return sw_sql_run(runner->add_unchecked, error);
    }
    if (sw_severity_of(text_of(rows, SEVERITY)) == SW_NEVER)
        return sw_fail(error, SW_ERROR_INPUT, "\"severity\" must be note, warning or error");
    if (!text_of(rows, BASIS) || !g_strv_contains(bases, text_of(rows, BASIS)))
        return sw_fail(error, SW_ERROR_INPUT, "\"basis\" must be observed, inferred or estimated");
    if (!text_of(rows, MESSAGE))
        return sw_fail(error, SW_ERROR_INPUT, "\"message\" is NULL");
    SW_TRY(prepare_with_row(runner, "place", &runner->place, rows, error));
    if (!sw_sql_next(runner->place, error))
        return error->status != SW_OK ? error->status : sw_fail(error, SW_ERROR_INPUT, "\"run\" is not a run's id");

    SW_TRY(prepare_with_row(runner, "add_finding", &runner->add_finding, rows, error));
    sqlite3_stmt *insert = runner->add_finding;
    bind_place(insert, rows, runner->place);
    sqlite3_reset(runner->place);
    bind_object(insert, ":evidence", rows->query, "evidence_");
    bind_object(insert, ":details", rows->query, "detail_");
    if (!text_of(rows, HARM))
        sw_sql_bind_text(insert, ":harm", text_of(rows, RECOVERABLE_MS));
    if (rows->rule->severity != SW_NEVER)
        sw_sql_bind_text(insert, ":severity", sw_severity_name(rows->rule->severity));
    return sw_sql_run(insert, error);
}

sw_status sw_run_rule(sw_rule_runner *runner, const sw_rule *rule, const GArray *judged, sw_error *error)
{
    g_autofree char *sql = sw_rule_sql(&runner->config->book, rule);
    g_autoptr(sqlite3_stmt) query = NULL;
    SW_TRY(sw_prepare_reading(runner->store, sql, &query, error));
    result rows = {.rule = rule, .query = query};
    SW_TRY(find_columns(&rows, error));
    SW_TRY(bind_thresholds(&rows, error));
    /* A query that reads past what is being judged would store its older findings a second time. */
    int subject = rows.columns[rule->scope == SW_SCOPE_TARGET ? TARGET_KEY : RUN];
    while (sw_sql_next(query, error)) {
        if (sqlite3_column_type(query, subject) != SQLITE_INTEGER)
            return sw_fail(error, SW_ERROR_INPUT, "\"%s\" must be the column of that name in %s",
                           sqlite3_column_name(query, subject),
                           rule->scope == SW_SCOPE_TARGET ? "judged_target" : "judged_run");
        if (sw_ids_contain(judged, sw_sql_int(query, subject)))
            SW_TRY(store_row(runner, &rows, error));
    }
    return error->status;
}

void sw_rule_runner_clear(sw_rule_runner *runner)
{
    sqlite3_finalize(runner->place);
    sqlite3_finalize(runner->add_finding);
    sqlite3_finalize(runner->add_unchecked);
}
