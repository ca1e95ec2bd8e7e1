/* The settings of a run and of its sessions. */
#include "ingest/fold/state.h"

#include <xxhash.h>

/* Hadoop has a thousand; these few bear on where a write goes and how it commits. */
static const char *const hadoop_prefixes[] = {
    "fs.defaultFS",
    "fs.s3.impl",
    "fs.s3a.impl",
    "fs.s3a.committer.name",
    "fs.s3a.committer.magic",
    "fs.s3a.committer.staging.conflict-mode",
    "fs.s3a.bucket.",
    "fs.s3a.endpoint",
    "mapreduce.fileoutputcommitter.",
    "mapreduce.outputcommitter.",
    "mapred.output.committer.class",
    "hive.metastore.uris",
    "hive.metastore.warehouse.dir",
    "hive.metastore.client.factory.class",
    "hive.metastore.glue.catalogid",
    "hive.exec.dynamic.partition",
    "javax.jdo.option.ConnectionURL",
};

/* These differ in every run, or in every job of one. */
static const char *const passing_prefixes[] = {
    "spark.app.id",
    "spark.app.name",
    "spark.app.startTime",
    "spark.app.submitTime",
    "spark.app.attempt.id",
    "spark.app.initial.",
    "spark.driver.port",
    "spark.driver.host",
    "spark.driver.appUIAddress",
    "spark.executor.id",
    "spark.repl.class.",
    "spark.fileserver.uri",
    "spark.ui.proxyBase",
    "spark.org.apache.hadoop.yarn.server.webproxy.",
    "spark.yarn.app.",
    "spark.yarn.secondary.jars",
    "spark.kubernetes.driver.pod.name",
    "spark.kubernetes.executor.podNamePrefix",
    "spark.tachyonStore.folderName",
    "spark.externalBlockStore.folderName",
    "spark.glue.JOB_RUN_ID",
    "spark.databricks.sparkContextId",
    "spark.databricks.clusterUsageTags.driver",
    "spark.databricks.clusterUsageTags.clusterId",
    "spark.databricks.job.",
    "spark.databricks.io.directoryCommit.jobId",
    "spark.job.",
    "spark.rdd.scope",
    "spark.sql.execution.root.id",
};

static const struct {
    const char *key_prefix;
    const char *vendor;
} vendors[] = {
    {"spark.databricks.clusterUsageTags.", "databricks"},
    {"spark.glue.", "glue"},
    {"spark.synapse.", "synapse"},
    {"spark.dataproc.", "dataproc"},
    {"spark.emr", "emr"},
    {"spark.sql.emr.", "emr"},
    {"spark.sql.parquet.fs.optimized.committer.", "emr"},
    {"spark.cloudera.", "cloudera"},
    {"spark.lineage.", "cloudera"},
};

static bool starts_with_any(const char *text, size_t length, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (length >= strlen(prefixes[i]) && memcmp(text, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static bool is_worth_storing(const char *key)
{
    return !starts_with_any(key, strlen(key), passing_prefixes, G_N_ELEMENTS(passing_prefixes)) &&
           !g_str_has_suffix(key, "ClassPath") && !g_str_has_suffix(key, "lasspath");
}

static const char *vendor_of(const sw_fold *fold)
{
    size_t best = G_N_ELEMENTS(vendors);
    GHashTableIter settings;
    g_hash_table_iter_init(&settings, fold->settings);
    for (gpointer key; g_hash_table_iter_next(&settings, &key, NULL);)
        for (size_t i = 0; i < best; i++)
            if (g_str_has_prefix(key, vendors[i].key_prefix))
                best = i;
    if (best < G_N_ELEMENTS(vendors))
        return vendors[best].vendor;
    const char *version = fold->run.spark_version ? fold->run.spark_version : "";
    const char *events = g_hash_table_lookup(fold->settings, "spark.eventLog.dir");
    return strstr(version, "-amzn") ? "emr" : events && strstr(events, "://dataproc-") ? "dataproc" : NULL;
}

void sw_on_environment(sw_fold *fold, const sw_event *event)
{
    for (const sw_token *key = event->begin; key + 1 < event->end; key++) {
        bool wanted = key->field == F_KEY ||
                      (key->field == F_HADOOP_KEY &&
                       starts_with_any(key->text, key->length, hadoop_prefixes, G_N_ELEMENTS(hadoop_prefixes)));
        if (!wanted || key[1].field != F_VALUE || !sw_token_is_text(key + 1))
            continue;
        /* The event comes again with each jar that is added. */
        char *name = g_string_chunk_insert_const(fold->texts, sw_token_text(key, fold->scratch));
        const char *value = sw_token_text(key + 1, fold->scratch);
        if (g_strcmp0(g_hash_table_lookup(fold->settings, name), value) == 0)
            continue;
        g_hash_table_insert(fold->settings, name, g_string_chunk_insert(fold->texts, value));
        /* Teaches the redactor the run's secrets before any text can quote them. */
        sw_redact_setting(sw_rows_redactor(fold->rows), name, value);
    }
    const char *zone = sw_event_text(event, F_TIME_ZONE, fold->texts);
    if (zone && *zone)
        g_hash_table_insert(fold->settings, "user.timezone", (gpointer)zone);
    fold->run.master = g_hash_table_lookup(fold->settings, "spark.master");
    fold->run.deploy_mode = g_hash_table_lookup(fold->settings, "spark.submit.deployMode");
    fold->run.queue = g_hash_table_lookup(fold->settings, "spark.yarn.queue");
    if (!fold->run.queue)
        fold->run.queue = g_hash_table_lookup(fold->settings, "spark.kubernetes.namespace");
    if (!fold->run.vendor)
        fold->run.vendor = vendor_of(fold);
}

GHashTable *sw_session_settings(sw_fold *fold, const sw_event *event, GStringChunk *texts)
{
    GHashTable *changed = g_hash_table_new(g_str_hash, g_str_equal);
    for (const sw_token *key = event->begin; key + 1 < event->end; key++) {
        if (key->field != F_KEY || key[1].field != F_VALUE || !sw_token_is_text(key + 1))
            continue;
        /* A job's properties also hold whatever its thread was given. */
        if (event->type == SW_EVENT_JOB_START && !sw_token_starts_with(key, "spark."))
            continue;
        const char *name = sw_token_text(key, fold->scratch);
        const char *value = sw_token_text(key + 1, fold->scratch);
        if (g_strcmp0(g_hash_table_lookup(fold->settings, name), value) == 0 || !is_worth_storing(name))
            continue;
        g_hash_table_insert(changed, g_string_chunk_insert(texts, name), g_string_chunk_insert(texts, value));
        sw_redact_setting(sw_rows_redactor(fold->rows), name, value);
    }
    return changed;
}

int64_t sw_store_settings(sw_fold *fold, GHashTable *settings)
{
    if (!settings || g_hash_table_size(settings) == 0)
        return SW_UNKNOWN;
    sw_redactor *redactor = sw_rows_redactor(fold->rows);
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(settings), (GCompareFunc)strcmp);
    yajl_gen_map_open(fold->json);
    for (GList *key = keys; key; key = key->next) {
        if (!is_worth_storing(key->data))
            continue;
        sw_json_add_text(fold, sw_redact(redactor, key->data));
        sw_json_add_text(fold, sw_redact_setting(redactor, key->data, g_hash_table_lookup(settings, key->data)));
    }
    yajl_gen_map_close(fold->json);
    sw_setting_set_row row = {.settings = sw_json_take(fold, fold->scratch)};
    row.id = (int64_t)(XXH3_64bits(row.settings, strlen(row.settings)) >> 1);
    if (row.id != fold->last_setting_set)
        sw_rows_add(fold->rows, sw_setting_set_table(), &row);
    return fold->last_setting_set = row.id;
}
