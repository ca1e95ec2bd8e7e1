#include "ingest/fold/names.h"

#include "base/date_pattern.h"
#include "model/session.h"

#include <pthread.h>
#include <stdbool.h>
#include <string.h>

/* Each takes the separators before it along. Short numbers stay: step_2 and q72 are names. */
static const char dates_and_ids[] = "[-_ .:=#@/]*(?<![[:digit:]])("
                                    "(?<![[:alnum:]])[[:xdigit:]]{8}([-_][[:xdigit:]]{4}){3}[-_][[:xdigit:]]{12}"
                                    "|" SW_DATE_PATTERN "|\\d\\d:\\d\\d(:\\d\\d)?"
                                    "|\\d{6,}([_.]\\d+)*"
                                    "|(?<![[:alnum:]])(?=[a-f]*\\d)[0-9a-f]{8,}(?![[:alnum:]])"
                                    ")(?![[:digit:]])";

static GRegex *pattern;

static void compile_pattern(void)
{
    pattern = g_regex_new(dates_and_ids, G_REGEX_RAW, 0, NULL);
}

static const char *without_dates_and_ids(const char *name, GStringChunk *texts)
{
    if (!strpbrk(name, "0123456789"))
        return g_string_chunk_insert(texts, name);
    static pthread_once_t compiled = PTHREAD_ONCE_INIT;
    pthread_once(&compiled, compile_pattern);
    g_autofree char *rest = g_regex_replace_literal(pattern, name, -1, 0, "", 0, NULL);
    g_autoptr(GString) tidy = g_string_new(rest);
    g_string_replace(tidy, "()", "", 0);
    g_string_replace(tidy, "[]", "", 0);
    const char *stable = g_strchomp(tidy->str) + strspn(tidy->str, "-_ .:");
    return g_string_chunk_insert(texts, *stable ? stable : name);
}

const char *sw_databricks_workload(const char *job_id, const char *notebook, GStringChunk *texts)
{
    if (!job_id || !*job_id)
        return notebook && *notebook ? notebook : NULL;
    g_autofree char *name = g_strconcat("Databricks job ", job_id, NULL);
    return g_string_chunk_insert(texts, name);
}

const char *sw_workload_name(const char *app_name, GHashTable *settings, GStringChunk *texts)
{
    const char *cluster = g_hash_table_lookup(settings, "spark.databricks.clusterUsageTags.clusterName");
    g_autofree char *job_id = sw_job_id_of_cluster(cluster);
    if (job_id)
        return sw_databricks_workload(job_id, NULL, texts);
    static const char *const vendor_keys[] = {"spark.glue.JOB_NAME", "spark.synapse.context.notebookname"};
    for (size_t i = 0; i < G_N_ELEMENTS(vendor_keys); i++)
        if (g_hash_table_contains(settings, vendor_keys[i]))
            return g_hash_table_lookup(settings, vendor_keys[i]);
    const char *name = cluster ? cluster : app_name;
    return name && *name ? without_dates_and_ids(name, texts) : "unnamed";
}

/* Where the JVM's reflection and thread pools call Spark for the user. */
static bool is_users_place(const char *place, size_t length)
{
    static const char *const foreign[] = {"NativeMethodAccessorImpl.java",
                                          "DelegatingMethodAccessorImpl.java",
                                          "DirectMethodHandleAccessor.java",
                                          "FutureTask.java",
                                          "CompletableFuture.java",
                                          "ThreadPoolExecutor.java",
                                          "<unknown>",
                                          "Method.java"};
    const char *colon = memrchr(place, ':', length);
    size_t digits = colon ? strspn(colon + 1, "0123456789") : 0;
    if (!digits || colon + 1 + digits != place + length || colon[1] == '0' || memchr(place, '\n', length))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(foreign); i++)
        if (g_str_has_prefix(place, foreign[i]))
            return false;
    return true;
}

/* The stack's first line is Spark's method, and its second the caller: "a.Writer.save(W.scala:1)\nb.C.d(C.scala:2)". */
static const char *from_stack(const char *stack, GStringChunk *texts)
{
    const char *method_end = stack + strcspn(stack, "(\n");
    const char *method = memrchr(stack, '.', (size_t)(method_end - stack));
    const char *caller = strchr(method_end, '\n');
    const char *place = caller ? caller + 1 + strcspn(caller + 1, "(\n") : "";
    size_t length = *place == '(' ? strcspn(++place, ")\n") : 0;
    if (!method || !is_users_place(place, length))
        return NULL;
    g_autofree char *site =
        g_strdup_printf("%.*s at %.*s", (int)(method_end - method - 1), method + 1, (int)length, place);
    return g_string_chunk_insert(texts, site);
}

const char *sw_call_site(const char *short_form, const char *stack, GStringChunk *texts)
{
    const char *space = short_form ? strpbrk(short_form, " \n") : NULL;
    if (space && g_str_has_prefix(space, " at ") && is_users_place(space + 4, strlen(space + 4)))
        return short_form;
    return stack ? from_stack(stack, texts) : NULL;
}
