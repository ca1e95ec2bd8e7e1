#include "model/session.h"

#include <string.h>

char *sw_job_id_of_cluster(const char *cluster)
{
    const char *id = cluster && g_str_has_prefix(cluster, "job-") ? cluster + strlen("job-") : NULL;
    const char *end = id ? strstr(id, "-run-") : NULL;
    return end ? g_strndup(id, (size_t)(end - id)) : NULL;
}

sw_session sw_session_of_job(const sw_job_row *job)
{
    static const char *const prompts[] = {" at <console>:", " at <stdin>:", "<ipython-input-", "ipykernel_",
                                          "SparkExecuteStatement"};
    if (job->stream_id || (job->description && g_str_has_prefix(job->description, "Streaming job ")))
        return SW_SESSION_STREAMING;
    for (size_t i = 0; job->name && i < G_N_ELEMENTS(prompts); i++)
        if (strstr(job->name, prompts[i]))
            return SW_SESSION_INTERACTIVE;
    return SW_SESSION_BATCH;
}

static bool names_a_shell_or_server(const char *name)
{
    static const char *const patterns[] = {
        "spark shell",    "pysparkshell", "sparkr",     "sparklyr",       "spark connect server", "sparksql::*",
        "livy-session-*", "kyuubi*",      "*zeppelin*", "*thriftserver*", "thrift jdbc*",
    };
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (g_pattern_match_simple(patterns[i], lower))
            return true;
    return false;
}

sw_session sw_session_of_run(const sw_run_row *run, GHashTable *settings, sw_session by_jobs)
{
    if (by_jobs == SW_SESSION_STREAMING)
        return by_jobs;
    if (g_strcmp0(run->vendor, "databricks") == 0) {
        const char *cluster = g_hash_table_lookup(settings, "spark.databricks.clusterUsageTags.clusterName");
        g_autofree char *job_id = sw_job_id_of_cluster(cluster);
        return job_id ? SW_SESSION_BATCH : SW_SESSION_INTERACTIVE;
    }
    bool has_repl = g_hash_table_contains(settings, "spark.repl.class.uri") ||
                    g_hash_table_contains(settings, "spark.repl.class.outputDir");
    return has_repl || (run->name && names_a_shell_or_server(run->name)) ? SW_SESSION_INTERACTIVE : by_jobs;
}

const char *sw_session_name(sw_session session)
{
    static const char *const names[] = {"batch", "interactive", "streaming"};
    return names[session];
}
