#include "engine/cases.h"

#include "base/json_tree.h"
#include "base/names.h"
#include "engine/verdict.h"
#include "store/sql.h"

#include <sparkwright/ingest.h>

typedef enum {
    FIRES,
    QUIET,
    NOT_CHECKED,
} expectation;

static const char *const expectations[] = {"fires", "quiet", "not-checked", NULL};

typedef struct {
    const sw_rule *rule;
    const char *const *folders;
    const sw_yaml_node *node;
    expectation expected;
    int severity; /* -1 for any */
    const char *basis, *target;
} test_case;

static char *beside(const sw_rule *rule, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(rule->path);
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
}

static sw_status read_case(test_case *test, sw_error *error)
{
    static const char *const keys[] = {"logs",  "settings", "thresholds", "severity",
                                       "basis", "target",   "evidence",   NULL};
    if (test->node->kind != SW_YAML_TEXT)
        SW_TRY(sw_yaml_expect_map(test->node, keys, error));
    SW_TRY(sw_yaml_choice(sw_yaml_get(test->node, "severity"), sw_severity_names, &test->severity, error));
    SW_TRY(sw_yaml_text(sw_yaml_get(test->node, "basis"), &test->basis, error));
    const sw_yaml_node *evidence = sw_yaml_get(test->node, "evidence");
    if (evidence)
        SW_TRY(sw_yaml_expect_map(evidence, NULL, error));
    return sw_yaml_text(sw_yaml_get(test->node, "target"), &test->target, error);
}

/* Only the rule runs, and those that can take its findings away. */
static sw_status configure(const test_case *test, sw_config **config, sw_error *error)
{
    const char *settings = NULL;
    SW_TRY(sw_yaml_text(sw_yaml_get(test->node, "settings"), &settings, error));
    g_autofree char *path = settings ? beside(test->rule, settings) : NULL;
    SW_TRY(sw_config_load(path, test->folders, config, error));
    sw_rule *tested = sw_rulebook_find(&(*config)->book, test->rule->name);
    for (guint i = 0; i < (*config)->book.rules->len; i++) {
        sw_rule *rule = (*config)->book.rules->pdata[i];
        rule->off = rule != tested && !sw_rule_supersedes(rule, tested->name);
    }
    const sw_yaml_node *thresholds = sw_yaml_get(test->node, "thresholds");
    if (thresholds)
        SW_TRY(sw_yaml_expect_map(thresholds, NULL, error));
    for (const sw_yaml_node *value = thresholds ? thresholds->first : NULL; value; value = value->next)
        SW_TRY(sw_rule_set_threshold(tested, value, error));
    return SW_OK;
}

/* A log that is missing must not pass for a quiet one. */
static sw_status ingest(const test_case *test, sw_store *store, sw_error *error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    SW_TRY(
        sw_yaml_texts(test->node->kind == SW_YAML_TEXT ? test->node : sw_yaml_get(test->node, "logs"), names, error));
    if (names->len == 0)
        return sw_yaml_fail(test->node, error, "a case needs logs");
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = beside(test->rule, names->pdata[i]);
        sw_ingest_summary summary = {0};
        sw_status status = sw_ingest(store, (const char *const[]){path}, 1, &(sw_ingest_options){0}, &summary, error);
        bool read = summary.run_count > 0 && summary.logs_unreadable == 0;
        sw_ingest_summary_clear(&summary);
        SW_TRY(status);
        if (!read)
            return sw_yaml_fail(test->node, error, "%s: no event log could be read", path);
    }
    return SW_OK;
}

static bool is_same_figure(const sw_tree *found, const char *wanted)
{
    double number = 0;
    if (YAJL_IS_NUMBER(found) && sw_parse_quantity(wanted, SW_UNIT_NUMBER, NULL, &number))
        return found->u.number.d == number;
    return g_strcmp0(YAJL_IS_NUMBER(found) ? found->u.number.r : YAJL_GET_STRING(found), wanted) == 0;
}

/* How a finding differs from what the case asks for, or NULL. */
static char *difference(const test_case *test, const sw_finding *finding)
{
    if (test->severity >= 0 && (int)finding->severity != test->severity)
        return g_strdup_printf("the severity is %s", sw_severity_name(finding->severity));
    if (test->basis && !g_str_equal(test->basis, finding->basis))
        return g_strdup_printf("the basis is %s", finding->basis);
    if (test->target && !sw_target_matches(test->target, finding->target))
        return g_strdup_printf("the target is %s", finding->target ? finding->target : "missing");
    g_autoptr(sw_tree) evidence = sw_tree_parse(finding->evidence);
    const sw_yaml_node *wanted = sw_yaml_get(test->node, "evidence");
    for (const sw_yaml_node *figure = wanted ? wanted->first : NULL; figure; figure = figure->next) {
        const sw_tree *found = sw_tree_member(evidence, figure->key);
        if (figure->kind == SW_YAML_TEXT ? !is_same_figure(found, figure->text) : found != NULL)
            return g_strdup_printf("%s differs in the evidence %s", figure->key, finding->evidence);
    }
    return NULL;
}

static char *why_not_fired(const test_case *test, const sw_verdict *verdict)
{
    g_autofree char *first = NULL;
    for (size_t i = 0; i < verdict->finding_count; i++) {
        if (!g_str_equal(verdict->findings[i].rule, test->rule->name))
            continue;
        g_autofree char *fault = difference(test, &verdict->findings[i]);
        if (!fault)
            return NULL;
        if (!first)
            first = g_steal_pointer(&fault);
    }
    return first ? g_steal_pointer(&first) : g_strdup("it did not fire");
}

/* NULL if the case passes. */
static char *failure_of(const test_case *test, const sw_verdict *verdict)
{
    if (test->expected == FIRES)
        return why_not_fired(test, verdict);
    for (size_t i = 0; i < verdict->finding_count; i++) {
        const sw_finding *finding = &verdict->findings[i];
        if (g_str_equal(finding->rule, test->rule->name) && (int)finding->severity >= test->severity)
            return g_strdup_printf("it fired (%s): %s", sw_severity_name(finding->severity), finding->message);
    }
    for (size_t i = 0; i < verdict->not_checked_count; i++)
        if (g_strcmp0(verdict->not_checked[i].rule, test->rule->name) == 0)
            return NULL;
    return test->expected == QUIET ? NULL : g_strdup("it gave no reason for not checking");
}

static sw_status run_case(test_case *test, GPtrArray *failures, sw_error *error)
{
    g_autoptr(sw_config) config = NULL;
    g_autoptr(sw_store) store = NULL;
    g_autoptr(sw_verdict) verdict = NULL;
    SW_TRY(read_case(test, error));
    SW_TRY(configure(test, &config, error));
    SW_TRY(sw_store_open(NULL, SW_STORE_CREATE, &store, error));
    SW_TRY(ingest(test, store, error));
    SW_TRY(sw_judge(&store, config, error));
    SW_TRY(sw_check(store, config, &(sw_check_options){0}, &verdict, error));
    g_autofree char *failure = failure_of(test, verdict);
    if (failure)
        g_ptr_array_add(failures, g_strdup_printf("%s:%d: %s", test->node->file, test->node->line, failure));
    return SW_OK;
}

sw_status sw_rule_test(const sw_rule *rule, const char *const *folders, int *case_count, GPtrArray *failures,
                       sw_error *error)
{
    g_autofree char *path = beside(rule, "cases.yml");
    g_autoptr(sw_yaml) document = NULL;
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        SW_TRY(sw_yaml_load(path, &document, error));
        SW_TRY(sw_yaml_expect_map(sw_yaml_root(document), expectations, error));
    }
    for (expectation expected = FIRES; expected <= NOT_CHECKED; expected++) {
        const sw_yaml_node *list = sw_yaml_get(document ? sw_yaml_root(document) : NULL, expectations[expected]);
        if (expected == FIRES && !sw_yaml_first(list))
            g_ptr_array_add(failures, g_strdup_printf("%s: no case shows that the rule fires", path));
        for (const sw_yaml_node *node = sw_yaml_first(list); node; node = sw_yaml_next(list, node), ++*case_count)
            SW_TRY(run_case(&(test_case){rule, folders, node, expected, .severity = -1}, failures, error));
    }
    return SW_OK;
}
