#include "engine/baseline.h"

#include "base/json.h"
#include "engine/fingerprint.h"

#include <math.h>
#include <string.h>

enum {
    FORMAT_VERSION = 1,
    FINGERPRINT_LENGTH = 16,
};

struct sw_baseline {
    GHashTable *ranks; /* from a fingerprint to the rank that is accepted */
    GHashTable *jobs;  /* from a job's fingerprint to its sw_usage */
};

static double known(int64_t figure)
{
    return figure == SW_NONE ? NAN : (double)figure;
}

sw_usage sw_usage_of(const sw_checked_run *run)
{
    return (sw_usage){{known(run->ended_at) - known(run->started_at), known(run->core_ms) / (3600 * 1000),
                       known(run->shuffle_bytes), known(run->spill_bytes), known(run->files_written),
                       known(run->tasks_failed)}};
}

static sw_baseline *new_baseline(void)
{
    sw_baseline *baseline = g_new(sw_baseline, 1);
    baseline->ranks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    baseline->jobs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return baseline;
}

void sw_baseline_free(sw_baseline *baseline)
{
    if (!baseline)
        return;
    g_hash_table_unref(baseline->ranks);
    g_hash_table_unref(baseline->jobs);
    g_free(baseline);
}

static sw_figure job_fingerprint(const char *workload)
{
    return sw_fingerprint(SW_BUDGET_RULE, workload, NULL, NULL);
}

static void add_usage(sw_baseline *baseline, const char *fingerprint, sw_usage usage)
{
    const sw_usage *other = g_hash_table_lookup(baseline->jobs, fingerprint);
    for (int i = 0; other && i < SW_MEASURE_COUNT; i++)
        usage.figures[i] = fmax(usage.figures[i], other->figures[i]);
    g_hash_table_insert(baseline->jobs, g_strdup(fingerprint), g_memdup2(&usage, sizeof usage));
}

sw_baseline *sw_baseline_of_runs(const sw_checked_run *runs, size_t count)
{
    sw_baseline *baseline = new_baseline();
    for (size_t i = 0; i < count; i++)
        add_usage(baseline, job_fingerprint(runs[i].workload).text, sw_usage_of(&runs[i]));
    return baseline;
}

/* Above 0. To accept that a write would do harm is not to accept that it has done it. */
static int rank(sw_severity severity, bool inferred)
{
    return 2 * (int)severity + (inferred ? 1 : 2);
}

static int rank_of(const sw_finding *finding)
{
    return rank(finding->severity, g_str_equal(finding->basis, "inferred"));
}

bool sw_baseline_covers(const sw_baseline *baseline, const sw_finding *finding)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(baseline->ranks, finding->fingerprint)) >= rank_of(finding);
}

const sw_usage *sw_baseline_usage(const sw_baseline *baseline, const char *workload, bool or_only)
{
    if (!or_only || g_hash_table_size(baseline->jobs) != 1)
        return g_hash_table_lookup(baseline->jobs, job_fingerprint(workload).text);
    g_autoptr(GList) only = g_hash_table_get_values(baseline->jobs);
    return only->data;
}

static sw_status read_fingerprint(const sw_yaml_node *entry, char **fingerprint, sw_error *error)
{
    const char *text = "";
    SW_TRY(sw_yaml_text(sw_yaml_get(entry, "fingerprint"), &text, error));
    *fingerprint = sw_yaml_name(text);
    if (strlen(text) != FINGERPRINT_LENGTH || strspn(*fingerprint, "0123456789abcdef") != FINGERPRINT_LENGTH)
        return sw_yaml_fail(entry, error, "an entry needs a fingerprint of %d hexadecimal digits", FINGERPRINT_LENGTH);
    return SW_OK;
}

static sw_status read_finding(sw_baseline *baseline, const sw_yaml_node *entry, sw_error *error)
{
    static const char *const keys[] = {"rule", "job", "target", "severity", "basis", "fingerprint", NULL};
    static const char *const severities[] = {"note", "warning", "error", NULL};
    static const char *const bases[] = {"inferred", "observed", "estimated", NULL};
    g_autofree char *fingerprint = NULL;
    int severity = -1;
    int basis = 0;
    SW_TRY(sw_yaml_expect_map(entry, keys, error));
    SW_TRY(read_fingerprint(entry, &fingerprint, error));
    SW_TRY(sw_yaml_choice(sw_yaml_get(entry, "severity"), severities, &severity, error));
    SW_TRY(sw_yaml_choice(sw_yaml_get(entry, "basis"), bases, &basis, error));
    if (severity < 0)
        return sw_yaml_fail(entry, error, "a finding needs a severity");
    int accepted = rank((sw_severity)severity, basis == 0);
    if (GPOINTER_TO_INT(g_hash_table_lookup(baseline->ranks, fingerprint)) < accepted)
        g_hash_table_insert(baseline->ranks, g_steal_pointer(&fingerprint), GINT_TO_POINTER(accepted));
    return SW_OK;
}

static sw_status read_job(sw_baseline *baseline, const sw_yaml_node *entry, sw_error *error)
{
    const char *keys[SW_MEASURE_COUNT + 3] = {"job", "fingerprint"};
    for (int i = 0; i < SW_MEASURE_COUNT; i++)
        keys[i + 2] = sw_measures[i].name;
    g_autofree char *fingerprint = NULL;
    SW_TRY(sw_yaml_expect_map(entry, keys, error));
    SW_TRY(read_fingerprint(entry, &fingerprint, error));
    sw_usage usage;
    for (int i = 0; i < SW_MEASURE_COUNT; i++) {
        const sw_yaml_node *node = sw_yaml_get(entry, sw_measures[i].name);
        const char *text = NULL;
        char *end = NULL;
        SW_TRY(sw_yaml_text(node, &text, error));
        usage.figures[i] = text ? g_ascii_strtod(text, &end) : NAN;
        if (text && (*end || !(usage.figures[i] >= 0 && usage.figures[i] < 1e18)))
            return sw_yaml_fail(node, error, "\"%s\" is not a plain number", text);
    }
    add_usage(baseline, fingerprint, usage);
    return SW_OK;
}

sw_status sw_baseline_read(const sw_yaml *document, sw_baseline **result, sw_error *error)
{
    static const char *const keys[] = {"sparkwright-baseline", "findings", "jobs", NULL};
    const sw_yaml_node *root = sw_yaml_root(document);
    const sw_yaml_node *stamp = sw_yaml_get(root, keys[0]);
    if (!stamp)
        return sw_yaml_fail(root, error, "not a baseline: make one with sparkwright check --write-baseline");
    double version = 0;
    SW_TRY(sw_yaml_quantity(stamp, SW_UNIT_NUMBER, &version, error));
    if (version != FORMAT_VERSION)
        return sw_yaml_fail(stamp, error, "a baseline of format %s; this Sparkwright reads format %d", stamp->text,
                            FORMAT_VERSION);
    SW_TRY(sw_yaml_expect_map(root, keys, error));
    g_autoptr(sw_baseline) baseline = new_baseline();
    const sw_yaml_node *list = sw_yaml_get(root, "findings");
    for (const sw_yaml_node *entry = sw_yaml_first(list); entry; entry = sw_yaml_next(list, entry))
        SW_TRY(read_finding(baseline, entry, error));
    list = sw_yaml_get(root, "jobs");
    for (const sw_yaml_node *entry = sw_yaml_first(list); entry; entry = sw_yaml_next(list, entry))
        SW_TRY(read_job(baseline, entry, error));
    *result = g_steal_pointer(&baseline);
    return SW_OK;
}

/* Names are there for whoever reviews the file. It is read as YAML, which refuses some characters that JSON allows. */
static void put_name(sw_json *json, const char *key, const char *name)
{
    if (!name)
        return;
    g_autofree char *stable = sw_stable_name(name);
    g_autofree char *valid = g_utf8_make_valid(stable, -1);
    g_autoptr(GString) printable = g_string_new(NULL);
    for (const char *c = valid; *c; c = g_utf8_next_char(c))
        g_string_append_unichar(printable, g_unichar_isgraph(g_utf8_get_char(c)) ? g_utf8_get_char(c) : ' ');
    sw_json_text(json, key, printable->str);
}

static int compare_findings(const void *a, const void *b)
{
    const sw_finding *first = *(const sw_finding *const *)a;
    const sw_finding *second = *(const sw_finding *const *)b;
    int order = strcmp(first->rule, second->rule);
    order = order ? order : strcmp(first->fingerprint, second->fingerprint);
    return order ? order : rank_of(second) - rank_of(first);
}

/* Sorted, so that the file changes only where the findings do. */
static void put_findings(sw_json *json, const sw_verdict *verdict)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) findings = g_ptr_array_new();
    for (size_t i = 0; i < verdict->finding_count; i++)
        if (!verdict->findings[i].waiver)
            g_ptr_array_add(findings, (void *)&verdict->findings[i]);
    g_ptr_array_sort(findings, compare_findings);
    sw_json_array(json, "findings");
    for (guint i = 0; i < findings->len; i++) {
        const sw_finding *finding = findings->pdata[i];
        if (!g_hash_table_add(seen, (char *)finding->fingerprint))
            continue;
        sw_json_object(json, NULL);
        sw_json_text(json, "rule", finding->rule);
        put_name(json, "job", finding->workload);
        put_name(json, "target", finding->target);
        sw_json_text(json, "severity", sw_severity_name(finding->severity));
        sw_json_text(json, "basis", finding->basis);
        sw_json_text(json, "fingerprint", finding->fingerprint);
        sw_json_object_end(json);
    }
    sw_json_array_end(json);
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void put_jobs(sw_json *json, const sw_verdict *verdict)
{
    g_autoptr(sw_baseline) baseline = sw_baseline_of_runs(verdict->runs, verdict->run_count);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < verdict->run_count; i++)
        g_ptr_array_add(names, (char *)verdict->runs[i].workload);
    g_ptr_array_sort(names, compare_texts);
    sw_json_array(json, "jobs");
    for (guint i = 0; i < names->len; i++) {
        sw_figure fingerprint = job_fingerprint(names->pdata[i]);
        const sw_usage *usage = g_hash_table_lookup(baseline->jobs, fingerprint.text);
        if (!usage)
            continue;
        sw_json_object(json, NULL);
        put_name(json, "job", names->pdata[i]);
        for (int measure = 0; measure < SW_MEASURE_COUNT; measure++)
            if (!isnan(usage->figures[measure]))
                sw_json_real(json, sw_measures[measure].name, fmax(usage->figures[measure], 0));
        sw_json_text(json, "fingerprint", fingerprint.text);
        sw_json_object_end(json);
        g_hash_table_remove(baseline->jobs, fingerprint.text);
    }
    sw_json_array_end(json);
}

void sw_baseline_put(GString *out, const sw_verdict *verdict)
{
    g_autoptr(sw_json) json = sw_json_new(out, true);
    sw_json_object(json, NULL);
    sw_json_int(json, SW_BASELINE_MARK, FORMAT_VERSION);
    put_findings(json, verdict);
    put_jobs(json, verdict);
    sw_json_object_end(json);
}
