#include "plan/target.h"

#include <string.h>
#include <xxhash.h>

/* Keeps the histories of tests, or of clusters that look alike, apart. */
#define NAMESPACE_SETTING "spark.sparkwright.namespace"

const char *sw_hadoop_setting(sw_scratch *scratch, const sw_action *action, const char *key)
{
    const char *value = action->session_settings ? g_hash_table_lookup(action->session_settings, key) : NULL;
    if (value)
        return value;
    char *prefixed = sw_scratch_alloc(scratch, sizeof "spark.hadoop." + strlen(key));
    g_stpcpy(g_stpcpy(prefixed, "spark.hadoop."), key);
    value = g_hash_table_lookup(action->run_settings, prefixed);
    return value ? value : g_hash_table_lookup(action->run_settings, key);
}

static size_t scheme_length(const char *path)
{
    size_t length = 0;
    while (g_ascii_isalnum(path[length]) || (length && (path[length] == '+' || path[length] == '-')))
        length++;
    return length > 1 && path[length] == ':' ? length : 0;
}

static const char *usual_scheme(const char *scheme)
{
    static const sw_plan_property same[] = {{"s3a", "s3"}, {"s3n", "s3"}, {"abfss", "abfs"}, {"wasbs", "wasb"}};
    for (size_t i = 0; i < G_N_ELEMENTS(same); i++)
        if (sw_text_is(scheme, same[i].key))
            return same[i].value;
    return scheme;
}

/* "scheme://authority/a/b" or "scheme:/a/b", without credentials, default ports, and doubled or trailing slashes. */
static char *normalise(sw_scratch *scratch, const char *path)
{
    size_t length = scheme_length(path);
    char *scheme = sw_scratch_span(scratch, path, path + length);
    for (char *c = scheme; *c; c++)
        *c = g_ascii_tolower(*c);
    const char *usual = length ? usual_scheme(scheme) : "file";
    const char *rest = length ? path + length + 1 : path;
    char *name = sw_scratch_alloc(scratch, strlen(path) + sizeof "file://");
    char *out = g_stpcpy(g_stpcpy(name, usual), ":");
    if (length && sw_text_skip(rest, "//") && rest[2] && rest[2] != '/') {
        const char *authority = rest + 2;
        rest = authority + strcspn(authority, "/");
        const char *at = memrchr(authority, '@', (size_t)(rest - authority));
        if (at && memchr(authority, ':', (size_t)(at - authority)))
            authority = at + 1;
        bool default_port = sw_text_is(usual, "hdfs") && rest - authority > 5 && sw_text_skip(rest - 5, ":8020");
        out = mempcpy(g_stpcpy(out, "//"), authority, (size_t)(rest - authority) - (default_port ? 5 : 0));
    }
    for (; *rest; rest++)
        if (*rest != '/' || (rest[1] && rest[1] != '/'))
            *out++ = *rest;
    *out = '\0';
    return name;
}

static const char *workspace(const sw_action *action)
{
    return sw_action_setting(action, "spark.databricks.clusterUsageTags.clusterOwnerOrgId");
}

static const char *default_file_system(sw_scratch *scratch, const sw_action *action)
{
    const char *address = sw_hadoop_setting(scratch, action, "fs.defaultFS");
    return address && scheme_length(address) && !sw_text_skip(address, "file:") ? normalise(scratch, address) : NULL;
}

static bool is_hidden(const char *name)
{
    return !name || !*name || strstr(name, "(redacted)");
}

sw_target sw_target_of_path(sw_scratch *scratch, const sw_action *action, const char *path)
{
    if (is_hidden(path))
        return (sw_target){0};
    const char *home = default_file_system(scratch, action);
    if (!scheme_length(path) && (home || workspace(action)))
        path = sw_scratch_printf(scratch, "%s/%s", workspace(action) ? "dbfs:" : home, path + (*path == '/'));
    char *name = normalise(scratch, path);
    if (sw_text_skip(name, "hdfs:/") && !sw_text_has(name, "://") && sw_text_skip(home, "hdfs://"))
        name = sw_scratch_printf(scratch, "%s%s", home, name + strlen("hdfs:"));

    sw_target target = {.name = name, .namespace = sw_action_setting(action, NAMESPACE_SETTING)};
    const char *authority = sw_text_skip(strchr(name, ':'), "://");
    if (!target.namespace && !authority)
        target.namespace = workspace(action) ? workspace(action) : home;
    if (!target.namespace)
        target.namespace = "";

    /* The root keeps at least a bucket or one folder. */
    const char *first = authority ? authority : strchr(name, ':') + 1;
    char *cut = name + strlen(name);
    for (char *slash; (slash = memrchr(first, '/', (size_t)(cut - first))) && slash > first; cut = slash) {
        const char *equals = memchr(slash, '=', (size_t)(cut - slash));
        if (!equals || equals == slash + 1)
            break;
    }
    for (const char *folder = cut; *folder;) {
        const char *equals = strchr(folder, '=');
        const char *end = strchrnul(equals, '/');
        g_autofree char *value = g_uri_unescape_segment(equals + 1, end, NULL);
        sw_pairs_add(scratch, &target.folders, sw_scratch_span(scratch, folder + 1, equals),
                     value ? sw_scratch_text(scratch, value) : sw_scratch_span(scratch, equals + 1, end));
        folder = end;
    }
    *cut = '\0';
    return target;
}

static const char *metastore(sw_scratch *scratch, const sw_action *action)
{
    const char *address = sw_action_setting(action, NAMESPACE_SETTING);
    address = address ? address : workspace(action);
    /* Glue's catalog outlives the clusters that use it, whose own addresses change. */
    if (!address && sw_text_has(sw_hadoop_setting(scratch, action, "hive.metastore.client.factory.class"), "AWSGlue")) {
        const char *account = sw_hadoop_setting(scratch, action, "hive.metastore.glue.catalogid");
        return account ? sw_scratch_printf(scratch, "glue:%s", account) : "glue";
    }
    address = address ? address : sw_hadoop_setting(scratch, action, "hive.metastore.uris");
    if (address && *address)
        return address;
    const char *warehouse = sw_action_setting(action, "spark.sql.warehouse.dir");
    const char *folder = sw_target_of_path(scratch, action, warehouse).name;
    return folder ? folder : "";
}

sw_target sw_target_of_table(sw_scratch *scratch, const sw_action *action, const char *table)
{
    if (is_hidden(table))
        return (sw_target){0};
    const char *bare = sw_text_skip(table, "spark_catalog.");
    bare = bare ? bare : sw_text_skip(table, "hive_metastore.");
    bare = bare ? bare : table;
    char *name = sw_scratch_printf(scratch, "%s%s", strchr(bare, '.') ? "" : "default.", bare);
    for (char *c = name; *c; c++)
        *c = g_ascii_tolower(*c);
    return (sw_target){.name = name, .namespace = metastore(scratch, action)};
}

int64_t sw_target_key(sw_redactor *redactor, const sw_target *target)
{
    if (!target->name)
        return SW_UNKNOWN;
    const char *text = sw_redact(redactor, target->namespace);
    uint64_t seed = XXH3_64bits(text, strlen(text));
    text = sw_redact(redactor, target->name);
    return (int64_t)(XXH3_64bits_withSeed(text, strlen(text), seed) >> 1);
}

const char *sw_partition_text(sw_scratch *scratch, sw_pairs values)
{
    size_t size = 0;
    for (size_t i = 0; i < values.count; i++)
        size += strlen(values.items[i].key) + strlen("%2F") * strlen(values.items[i].value) + 2;
    if (!size)
        return NULL;
    char *text = sw_scratch_alloc(scratch, size);
    char *out = text;
    for (size_t i = 0; i < values.count; i++) {
        out = g_stpcpy(g_stpcpy(g_stpcpy(out, i ? "/" : ""), values.items[i].key), "=");
        /* As in Spark's folder names, a slash in a value starts no new level. */
        for (const char *c = values.items[i].value; *c; c++)
            out = *c == '/' ? g_stpcpy(out, "%2F") : mempcpy(out, c, 1);
    }
    *out = '\0';
    return text;
}

bool sw_is_object_store(const char *location)
{
    /* Azure Data Lake's abfs renames folders atomically. */
    static const char *const schemes[] = {
        "s3:", "s3a:", "s3n:", "gs:", "wasb:", "wasbs:", "oss:", "cos:", "obs:", "swift:"};
    for (size_t i = 0; i < G_N_ELEMENTS(schemes); i++)
        if (sw_text_skip(location, schemes[i]))
            return true;
    return false;
}
