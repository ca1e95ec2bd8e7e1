#include "engine/rule.h"

#include "base/embedded.h"

#include <errno.h>
#include <string.h>

const char *const sw_severity_names[] = {"note", "warning", "error", "never", NULL};

const char *sw_severity_name(sw_severity severity)
{
    return sw_severity_names[severity];
}

sw_severity sw_severity_of(const char *name)
{
    sw_severity severity = SW_NOTE;
    while (severity < SW_NEVER && g_strcmp0(name, sw_severity_names[severity]) != 0)
        severity++;
    return severity;
}

static void clear_threshold(void *threshold)
{
    g_free(((sw_threshold *)threshold)->text);
}

static void free_rule(void *data)
{
    sw_rule *rule = data;
    g_free(rule->name);
    g_free(rule->path);
    g_free(rule->page);
    g_free(rule->text);
    sw_yaml_free(rule->header);
    g_ptr_array_unref(rule->needs);
    g_ptr_array_unref(rule->uses);
    g_ptr_array_unref(rule->supersedes);
    g_array_unref(rule->thresholds);
    g_free(rule);
}

/* A threshold is of the first kind that its default can be read as. */
static sw_status read_thresholds(sw_rule *rule, const sw_yaml_node *map, sw_error *error)
{
    static const sw_unit_kind kinds[] = {SW_UNIT_NUMBER, SW_UNIT_SHARE, SW_UNIT_DURATION, SW_UNIT_SIZE};
    SW_TRY(sw_yaml_expect_map(map, NULL, error));
    for (const sw_yaml_node *node = map->first; node; node = node->next) {
        const char *text = NULL;
        SW_TRY(sw_yaml_text(node, &text, error));
        sw_threshold threshold = {.name = node->key};
        for (size_t i = 0; i < G_N_ELEMENTS(kinds) && !threshold.text; i++) {
            threshold.kind = kinds[i];
            if (sw_parse_quantity(text, kinds[i], NULL, &threshold.value))
                threshold.text = g_strdup(text);
        }
        if (!threshold.text)
            return sw_yaml_fail(node, error, "\"%s\" is not a number, a size, a time or a share", text);
        g_array_append_val(rule->thresholds, threshold);
    }
    return SW_OK;
}

sw_status sw_rule_set_threshold(sw_rule *rule, const sw_yaml_node *value, sw_error *error)
{
    g_autofree const char **names = g_new0(const char *, rule->thresholds->len + 2);
    names[0] = "severity";
    for (guint i = 0; i < rule->thresholds->len; i++) {
        sw_threshold *threshold = &g_array_index(rule->thresholds, sw_threshold, i);
        g_autofree char *name = sw_yaml_name(names[i + 1] = threshold->name);
        if (strcmp(name, value->name) == 0) {
            SW_TRY(sw_yaml_quantity(value, threshold->kind, &threshold->value, error));
            g_free(threshold->text);
            threshold->text = g_strdup(value->text);
            return SW_OK;
        }
    }
    return sw_yaml_unknown(value, "key", value->key, names, error);
}

static sw_status read_header(sw_rule *rule, sw_error *error)
{
    static const char *const keys[] = {"summary", "scope", "needs", "uses", "supersedes", "thresholds", NULL};
    static const char *const scopes[] = {"run", "target", "gate", NULL};
    static const char *const query_scopes[] = {"run", "target", NULL};
    const char *end = strstr(rule->text, "*/");
    size_t blank = strspn(rule->text, " \r\n");
    if (!g_str_has_prefix(rule->text + blank, "/*") || !end || end < rule->text + blank + 2)
        return sw_fail(error, SW_ERROR_INPUT, "%s:1: a rule starts with its YAML header, between /* and */",
                       rule->path);
    g_autofree char *header = g_strndup(rule->text, (size_t)(end - rule->text));
    header[blank] = header[blank + 1] = ' ';
    SW_TRY(sw_yaml_parse(rule->path, header, strlen(header), &rule->header, error));
    const sw_yaml_node *root = sw_yaml_root(rule->header);
    SW_TRY(sw_yaml_expect_map(root, keys, error));
    int scope = -1;
    SW_TRY(sw_yaml_text(sw_yaml_get(root, "summary"), &rule->summary, error));
    SW_TRY(sw_yaml_choice(sw_yaml_get(root, "scope"), g_str_equal(rule->name, SW_BUDGET_RULE) ? scopes : query_scopes,
                          &scope, error));
    if (!rule->summary || scope < 0)
        return sw_yaml_fail(root, error, "the header needs a summary and a scope");
    rule->scope = (sw_scope)scope;
    SW_TRY(sw_yaml_texts(sw_yaml_get(root, "needs"), rule->needs, error));
    SW_TRY(sw_yaml_texts(sw_yaml_get(root, "uses"), rule->uses, error));
    SW_TRY(sw_yaml_texts(sw_yaml_get(root, "supersedes"), rule->supersedes, error));
    const sw_yaml_node *thresholds = sw_yaml_get(root, "thresholds");
    return thresholds ? read_thresholds(rule, thresholds, error) : SW_OK;
}

static sw_status add_rule(sw_rulebook *book, const char *path, const char *text, const char *page, bool own,
                          sw_error *error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    sw_rule *rule = g_new(sw_rule, 1);
    *rule = (sw_rule){.name = g_path_get_basename(folder),
                      .path = g_strdup(path),
                      .page = g_strdup(page),
                      .text = g_strdup(text),
                      .own = own,
                      .needs = g_ptr_array_new(),
                      .uses = g_ptr_array_new(),
                      .supersedes = g_ptr_array_new(),
                      .thresholds = g_array_new(FALSE, FALSE, sizeof(sw_threshold)),
                      .severity = SW_NEVER};
    g_array_set_clear_func(rule->thresholds, clear_threshold);
    if (own)
        g_ptr_array_remove(book->rules, sw_rulebook_find(book, rule->name));
    g_ptr_array_add(book->rules, rule);
    if (rule->name[strspn(rule->name, "abcdefghijklmnopqrstuvwxyz0123456789-")])
        return sw_fail(error, SW_ERROR_INPUT, "%s: a rule's name has only lower-case letters, digits and dashes",
                       folder);
    return read_header(rule, error);
}

static void add_shared(sw_rulebook *book, const char *file, const char *text)
{
    g_hash_table_insert(book->shared, g_strndup(file, strlen(file) - strlen(".sql")), g_strdup(text));
}

static sw_status load_built_in(sw_rulebook *book, sw_error *error)
{
    size_t count = 0;
    const sw_embedded_file *files = sw_embedded_under("rules/", &count);
    for (const sw_embedded_file *file = files; file < files + count; file++) {
        const char *name = file->path + strlen("rules/");
        if (g_str_has_suffix(name, "/rule.sql")) {
            g_autofree char *page = g_strdup_printf("rules/%.*s/README.md", (int)strcspn(name, "/"), name);
            SW_TRY(add_rule(book, file->path, file->text, sw_embedded(page), false, error));
        } else if (g_str_has_suffix(name, ".sql")) {
            add_shared(book, name, file->text);
        }
    }
    return SW_OK;
}

/* Leaves the text NULL if there is no such file. */
static sw_status read_text(const char *path, char **text, sw_error *error)
{
    g_autoptr(GError) failure = NULL;
    g_autofree char *bytes = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &bytes, &length, &failure))
        return failure->code == G_FILE_ERROR_NOENT || failure->code == G_FILE_ERROR_NOTDIR
                   ? SW_OK
                   : sw_fail(error, SW_ERROR_IO, "%s", failure->message);
    if (!g_utf8_validate_len(bytes, length, NULL))
        return sw_fail(error, SW_ERROR_INPUT, "%s: not UTF-8 text", path);
    *text = g_strdup(bytes + (g_str_has_prefix(bytes, "\ufeff") ? strlen("\ufeff") : 0));
    return SW_OK;
}

/* A rule whose file has another name would never run, and nobody would know. */
static sw_status refuse_misnamed(const char *rule_path, sw_error *error)
{
    g_autofree char *folder = g_path_get_dirname(rule_path);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (g_pattern_match_simple("*.sql", name) || g_ascii_strncasecmp(name, "rule.", strlen("rule.")) == 0)
            return sw_fail(error, SW_ERROR_INPUT, "%s/%s: a rule's file must be named rule.sql", folder, name);
    return SW_OK;
}

static sw_status load_entry(sw_rulebook *book, const char *folder, const char *name, bool *found, sw_error *error)
{
    bool shared = g_str_has_suffix(name, ".sql");
    g_autofree char *path = g_build_filename(folder, name, shared ? NULL : "rule.sql", NULL);
    g_autofree char *page_path = g_build_filename(folder, name, "README.md", NULL);
    g_autofree char *text = NULL;
    g_autofree char *page = NULL;
    SW_TRY(read_text(path, &text, error));
    if (text && shared)
        add_shared(book, name, text);
    if (shared)
        return SW_OK;
    if (!text)
        return refuse_misnamed(path, error);
    *found = true;
    SW_TRY(read_text(page_path, &page, error));
    return add_rule(book, path, text, page, true, error);
}

static sw_status load_folder(sw_rulebook *book, const char *folder, sw_error *error)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    if (!entries)
        return sw_fail(error, SW_ERROR_IO, "%s: cannot read the folder of rules: %s", folder, g_strerror(errno));
    bool found = false;
    for (const char *name; (name = g_dir_read_name(entries));)
        SW_TRY(load_entry(book, folder, name, &found, error));
    return found ? SW_OK
                 : sw_fail(error, SW_ERROR_INPUT, "%s: no rules here: each is a folder with a rule.sql", folder);
}

static sw_status check_names(const sw_yaml_node *list, const char *kind, const char *const *names, sw_error *error)
{
    for (const sw_yaml_node *item = sw_yaml_first(list); item; item = sw_yaml_next(list, item))
        if (!g_strv_contains(names, item->text))
            return sw_yaml_unknown(item, kind, item->text, names, error);
    return SW_OK;
}

static int compare_rules(const void *a, const void *b)
{
    return strcmp((*(sw_rule *const *)a)->name, (*(sw_rule *const *)b)->name);
}

sw_status sw_rulebook_load(sw_rulebook *book, const char *const *folders, sw_error *error)
{
    book->rules = g_ptr_array_new_with_free_func(free_rule);
    book->shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    SW_TRY(load_built_in(book, error));
    for (; folders && *folders; folders++)
        SW_TRY(load_folder(book, *folders, error));
    g_ptr_array_sort(book->rules, compare_rules);
    g_autofree const char **rules = sw_rulebook_names(book);
    g_autofree const char **shared = (const char **)g_hash_table_get_keys_as_array(book->shared, NULL);
    for (guint i = 0; i < book->rules->len; i++) {
        const sw_rule *rule = book->rules->pdata[i];
        const sw_yaml_node *header = sw_yaml_root(rule->header);
        SW_TRY(check_names(sw_yaml_get(header, "uses"), "shared query", shared, error));
        if (rule->own)
            SW_TRY(check_names(sw_yaml_get(header, "supersedes"), "rule", rules, error));
    }
    return SW_OK;
}

void sw_rulebook_clear(sw_rulebook *book)
{
    g_clear_pointer(&book->rules, g_ptr_array_unref);
    g_clear_pointer(&book->shared, g_hash_table_unref);
}

sw_rule *sw_rulebook_find(const sw_rulebook *book, const char *name)
{
    for (guint i = 0; i < book->rules->len; i++)
        if (strcmp(((sw_rule *)book->rules->pdata[i])->name, name) == 0)
            return book->rules->pdata[i];
    return NULL;
}

const char **sw_rulebook_names(const sw_rulebook *book)
{
    const char **names = g_new0(const char *, book->rules->len + 1);
    for (guint i = 0; i < book->rules->len; i++)
        names[i] = ((sw_rule *)book->rules->pdata[i])->name;
    return names;
}

static void append_nested(GString *sql, const char *query)
{
    g_string_append_printf(sql, "(%s", query);
    while (g_ascii_isspace(sql->str[sql->len - 1]) || sql->str[sql->len - 1] == ';')
        g_string_truncate(sql, sql->len - 1);
    g_string_append(sql, "\n)");
}

char *sw_rule_sql(const sw_rulebook *book, const sw_rule *rule)
{
    if (rule->uses->len == 0)
        return g_strdup(rule->text);
    GString *sql = g_string_new(NULL);
    for (guint i = 0; i < rule->uses->len; i++) {
        g_string_append_printf(sql, "%s \"%s\" AS ", i ? "," : "WITH", (const char *)rule->uses->pdata[i]);
        append_nested(sql, g_hash_table_lookup(book->shared, rule->uses->pdata[i]));
    }
    append_nested(g_string_append(sql, " SELECT * FROM "), rule->text);
    return g_string_free(sql, FALSE);
}

bool sw_rule_supersedes(const sw_rule *rule, const char *other)
{
    return rule && g_ptr_array_find_with_equal_func(rule->supersedes, other, g_str_equal, NULL);
}
