#include "engine/budget.h"

#include "base/json.h"
#include "base/names.h"
#include "engine/fingerprint.h"
#include "store/sql.h"

#include <math.h>
#include <sparkwright/ingest.h>

/* A run that was over its budget when the baseline was written may vary by this much, and no more. */
#define ACCEPTED_GROWTH 0.2

typedef struct {
    sw_draft *draft;
    const sw_budget *budget;
    const sw_measure *measure;
    sw_severity severity;
    const sw_baseline *baseline; /* what a relative budget is measured from; may be NULL */
    const sw_baseline *accepted; /* the baseline file; may be NULL */
} limit;

static sw_figure format_figure(const sw_measure *measure, double figure)
{
    if (measure->kind == SW_UNIT_DURATION)
        return sw_format_duration(llround(figure));
    if (measure->kind == SW_UNIT_SIZE)
        return sw_format_bytes(llround(figure));
    if (figure == floor(figure) || figure >= 100)
        return sw_format_count(llround(figure));
    sw_figure text;
    g_ascii_formatd(text.text, sizeof text.text, "%.3g", figure);
    return text;
}

static bool names_run(const sw_budget *budget, const sw_checked_run *run)
{
    return budget->job && (sw_job_matches(budget->job, run->workload) || sw_job_matches(budget->job, run->name));
}

/* A job's own limit takes the place of the one for all jobs. */
static bool applies(const GArray *budgets, const sw_budget *budget, const sw_checked_run *run)
{
    for (guint i = 0; i < budgets->len && !budget->job; i++) {
        const sw_budget *other = &g_array_index(budgets, sw_budget, i);
        if (other->measure == budget->measure && other->relative == budget->relative && names_run(other, run))
            return false;
    }
    return !budget->job || names_run(budget, run);
}

static const char *evidence_of(const limit *by, double figure, double allowed, double before)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(sw_json) json = sw_json_new(text, false);
    sw_json_object(json, NULL);
    sw_json_text(json, "measure", by->measure->name);
    sw_json_real(json, "measured", figure);
    sw_json_real(json, "limit", allowed);
    if (by->budget->relative)
        sw_json_real(json, "baseline", before);
    sw_json_object_end(json);
    return sw_draft_keep(by->draft, text->str);
}

static bool is_accepted(const limit *by, const sw_finding *finding, double figure)
{
    const sw_usage *then = by->accepted ? sw_baseline_usage(by->accepted, finding->workload, false) : NULL;
    return then && figure <= then->figures[by->budget->measure] * (1 + ACCEPTED_GROWTH) &&
           sw_baseline_covers(by->accepted, finding);
}

static void add_finding(const limit *by, const sw_checked_run *run, double figure, double allowed, double before)
{
    sw_draft *draft = by->draft;
    const char **details = g_new0(const char *, 5);
    g_ptr_array_add(draft->lists, details);
    details[0] = "budget";
    details[1] = sw_draft_printf(draft, "%s:%d", draft->verdict.config->path, by->budget->line);
    if (by->budget->relative) {
        details[2] = "before";
        details[3] =
            sw_draft_printf(draft, "%s in the baseline run, and %s more is allowed",
                            format_figure(by->measure, before).text, sw_format_percent(by->budget->limit).text);
    }
    g_autofree char *identity = g_strconcat(by->measure->name, by->budget->relative ? "+" : NULL, NULL);
    sw_finding finding = {
        .rule = SW_BUDGET_RULE,
        .severity = by->severity,
        .basis = "observed",
        .run_id = run->run_id,
        .app_id = run->app_id,
        .workload = run->workload,
        .execution_id = SW_NONE,
        .stage_id = SW_NONE,
        .operator_id = SW_NONE,
        .write_id = SW_NONE,
        .at = run->started_at,
        .message = sw_draft_printf(draft, "%s is over its budget for %s: %s, where %s is allowed", run->workload,
                                   by->measure->label, format_figure(by->measure, figure).text,
                                   format_figure(by->measure, allowed).text),
        .fix = "look for the cause with sparkwright explain, or raise the budget",
        .evidence = evidence_of(by, figure, allowed, before),
        .details = details,
        .recoverable_ms = SW_NONE,
        .fingerprint = sw_draft_keep(draft, sw_fingerprint(SW_BUDGET_RULE, run->workload, NULL, identity).text),
        .occurrences = 1,
    };
    finding.in_baseline = is_accepted(by, &finding, figure);
    g_array_append_val(draft->findings, finding);
}

/* A limit that cannot be tested is no limit kept. */
static void add_doubt(const limit *by, const sw_checked_run *run, const char *cause)
{
    sw_draft_doubt(by->draft, "%s:%d: the budget for %s was not checked for %s: %s", by->draft->verdict.config->path,
                   by->budget->line, by->measure->label, run->workload, cause);
}

static void test_run(const limit *by, const sw_checked_run *run)
{
    const sw_budget *budget = by->budget;
    double figure = sw_usage_of(run).figures[budget->measure];
    const sw_usage *usage =
        by->baseline ? sw_baseline_usage(by->baseline, run->workload, budget->against != NULL) : NULL;
    double before = usage ? usage->figures[budget->measure] : NAN;
    double allowed = budget->relative ? before * (1 + budget->limit) : budget->limit;
    /* A baseline file holds its figures to 15 digits. */
    double rounding = 1e-12 * allowed;
    if (isnan(figure))
        add_doubt(by, run, "the log does not give the figure");
    else if (isnan(allowed))
        add_doubt(by, run,
                  budget->against ? "the baseline run is of other jobs, or lacks the figure"
                  : by->baseline  ? "the baseline has no figure for it; write the baseline again"
                                  : "it needs --baseline, or a run under \"against\"");
    else if (figure > allowed + rounding)
        add_finding(by, run, figure, allowed, before);
}

static void test_runs(const limit *by)
{
    const sw_config *config = by->draft->verdict.config;
    bool used = false;
    for (guint i = 0; i < by->draft->runs->len; i++) {
        const sw_checked_run *run = &g_array_index(by->draft->runs, sw_checked_run, i);
        if (applies(config->budgets, by->budget, run)) {
            test_run(by, run);
            used = true;
        }
    }
    if (!used && by->budget->job)
        sw_draft_notice(by->draft, "%s: the budget for %s matches no job that was checked", config->path,
                        by->budget->job);
}

/* `against` is a run in the store, or else a log. */
static sw_status read_against(const sw_config *config, sw_store *store, const sw_budget *budget, sw_baseline **baseline,
                              sw_error *error)
{
    g_autoptr(sw_draft) found = sw_draft_new(config);
    SW_TRY(sw_draft_read_runs(found, store, &(sw_selection){.run = budget->against}, error));
    if (found->runs->len == 0) {
        g_autoptr(sw_store) scratch = NULL;
        SW_TRY(sw_store_open(NULL, SW_STORE_CREATE, &scratch, error));
        sw_ingest_summary summary = {0};
        sw_status status = sw_ingest(scratch, &budget->against, 1, &(sw_ingest_options){0}, &summary, error);
        bool whole = summary.run_count > 0 && summary.logs_unreadable == 0 && summary.runs_incomplete == 0;
        sw_ingest_summary_clear(&summary);
        SW_TRY(status);
        if (!whole)
            return sw_fail(error, SW_ERROR_INPUT, "%s:%d: \"%s\" is neither a stored run nor a whole event log",
                           config->path, budget->line, budget->against);
        SW_TRY(sw_draft_read_runs(found, scratch, &(sw_selection){0}, error));
    }
    *baseline = sw_baseline_of_runs((const sw_checked_run *)found->runs->data, found->runs->len);
    return SW_OK;
}

static int compare_severities(const void *a, const void *b)
{
    return (int)((const sw_finding *)b)->severity - (int)((const sw_finding *)a)->severity;
}

sw_status sw_draft_apply_budgets(sw_draft *draft, sw_store *store, const sw_baseline *baseline, sw_error *error)
{
    const sw_config *config = draft->verdict.config;
    const sw_rule *rule = sw_rulebook_find(&config->book, SW_BUDGET_RULE);
    if (rule->off)
        return SW_OK;
    g_autoptr(sw_baseline) against = NULL;
    const char *against_name = NULL;
    for (guint i = 0; i < config->budgets->len; i++) {
        const sw_budget *budget = &g_array_index(config->budgets, sw_budget, i);
        if (budget->relative && budget->against && g_strcmp0(budget->against, against_name) != 0) {
            g_clear_pointer(&against, sw_baseline_free);
            SW_TRY(read_against(config, store, budget, &against, error));
            against_name = budget->against;
        }
        test_runs(&(limit){draft, budget, &sw_measures[budget->measure], MIN(rule->severity, SW_ERROR),
                           budget->against ? against : baseline, baseline});
    }
    g_array_sort(draft->findings, compare_severities);
    return SW_OK;
}
