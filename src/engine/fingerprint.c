#include "engine/fingerprint.h"

#include "base/date_pattern.h"
#include "base/names.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <xxhash.h>

/* Stricter than for a job's name: store=104100 and store=104200 are two targets, and a loss in the second is new. */
static const char dates_and_ids[] =
    "(?<!\\d)([[:xdigit:]]{8}([-_][[:xdigit:]]{4}){3}[-_][[:xdigit:]]{12}|[[:xdigit:]]{32,}"
    "|application_\\d{4,}_\\d+|app-\\d{4,}-\\d+"
    "|\\d{17,}"                       /* Java's temporary names */
    "|1\\d{9}(\\d{3}){0,2}(\\.\\d+)?" /* since the epoch */
    "|" SW_DATE_PATTERN "|20\\d\\d(0[1-9]|1[0-2])"
    "|(?<=/year=|/month=|/day=|/hour=)\\d+"
    ")(?!\\d)";

static GRegex *changing;

static void compile_pattern(void)
{
    changing = g_regex_new(dates_and_ids, G_REGEX_RAW, 0, NULL);
}

static const GRegex *changing_pattern(void)
{
    static pthread_once_t compiled = PTHREAD_ONCE_INIT;
    pthread_once(&compiled, compile_pattern);
    return changing;
}

/* What follows a prefix and its number; NULL if the text does not start with both. */
static const char *after_numbered(const char *text, const char *prefix)
{
    const char *number = g_str_has_prefix(text, prefix) ? text + strlen(prefix) : "";
    return g_ascii_isdigit(*number) ? number + strspn(number, "0123456789") : NULL;
}

static const char *after_temporary_root(const char *path)
{
    static const char *const roots[] = {"/tmp/", "/var/tmp/", "/dev/shm/", "/local_disk0/tmp/"};
    /* macOS, Windows, and the runners of GitHub, Azure and Jenkins. */
    static const char *const marks[] = {"/T/", "/AppData/Local/Temp/", "/_temp/", "@tmp/"};
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++)
        if (g_str_has_prefix(path, roots[i]))
            return path + strlen(roots[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        const char *mark = strstr(path, marks[i]);
        if (mark && (i > 0 || strstr(path, "/var/folders/")))
            return mark + strlen(marks[i]);
    }
    return NULL;
}

/* The names that Python's tempfile, mktemp and JUnit give a folder, wherever they are told to put it. */
static bool is_generated(const char *name, size_t length)
{
    if (g_str_has_prefix(name, "tmp."))
        return length == strlen("tmp.") + 10;
    if (g_str_has_prefix(name, "tmp"))
        return length == strlen("tmp") + 8;
    const char *end = after_numbered(name, g_str_has_prefix(name, "junit-") ? "junit-" : "junit");
    return length > strlen("junit") + 8 && end == name + length;
}

/* Whether a folder in /tmp was named by a program. A plain word such as "lake" is somebody's. */
static bool is_made_up(const char *name, size_t length)
{
    if (is_generated(name, length))
        return true;
    if (g_regex_match_full(changing_pattern(), name, (gssize)length, 0, 0, NULL, NULL))
        return false;
    size_t digits = 0;
    size_t capitals = 0;
    for (size_t i = 0; i < length; i++) {
        digits += g_ascii_isdigit(name[i]);
        capitals += g_ascii_isupper(name[i]);
    }
    /* mkdtemp(prefix="etl-") */
    bool has_suffix = length > 9 && strchr("-_.", name[length - 9]);
    /* If this is the target's own name, to drop it is to confuse it with its neighbours. */
    if (name[length] != '/')
        return digits >= 8 || (has_suffix && digits > 0);
    /* mktemp -d /tmp/etl.XXXXXX */
    bool has_template = length > 7 && name[length - 7] == '.';
    return has_suffix || has_template || digits >= 3 || (length >= 6 && capitals >= 2);
}

/* What follows the folders that were made for one run; NULL if the path is in none. */
static const char *after_temporary_folder(const char *path)
{
    const char *pytest = strstr(path, "/pytest-of-");
    const char *session = pytest ? strstr(pytest + 1, "/pytest-") : NULL;
    if (session && strchr(session + 1, '/')) {
        const char *test = strchr(session + 1, '/') + 1;
        const char *worker_end = after_numbered(test, "popen-gw");
        return worker_end && *worker_end ? worker_end + 1 : test;
    }
    const char *rest = after_temporary_root(path);
    size_t length = rest ? strcspn(rest, "/") : 0;
    if (rest && is_made_up(rest, length))
        rest += length + (rest[length] == '/');
    const char *folder = rest ? rest : path;
    for (const char *slash; (slash = strchr(folder, '/')); folder = slash + 1)
        if (is_generated(folder, (size_t)(slash - folder)))
            rest = slash + 1;
    return rest;
}

/* A match takes some 20 microseconds to fail, and each needs four digits or a folder such as day=5. */
static bool may_change(const char *name)
{
    int digits = 0;
    for (const char *at = name; *at; at++)
        digits += g_ascii_isdigit(*at);
    return digits >= 4 || (digits > 0 && strchr(name, '='));
}

char *sw_stable_name(const char *name)
{
    const char *path = sw_target_label(name);
    const char *rest = *path == '/' ? after_temporary_folder(path) : NULL;
    const char *kept = rest ? rest : name;
    g_autofree char *masked =
        may_change(kept) ? g_regex_replace_literal(changing_pattern(), kept, -1, 0, "*", 0, NULL) : NULL;
    return g_strconcat(rest ? "$TMP/" : "", masked ? masked : kept, NULL);
}

sw_figure sw_fingerprint(const char *rule, const char *workload, const char *target, const char *identity)
{
    const char *parts[] = {rule, workload, target, identity};
    XXH64_hash_t hash = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *stable = sw_stable_name(parts[i] ? parts[i] : "");
        hash = XXH64(stable, strlen(stable), hash);
    }
    sw_figure fingerprint;
    g_snprintf(fingerprint.text, sizeof fingerprint.text, "%016" PRIx64, (uint64_t)hash);
    return fingerprint;
}

char *sw_call_site_file(const char *call_site, int *line)
{
    const char *at = call_site ? strstr(call_site, " at ") : NULL;
    const char *file = at ? at + strlen(" at ") : call_site;
    const char *colon = file ? strrchr(file, ':') : NULL;
    guint64 number = 0;
    if (!colon || colon == file || *file == '<' ||
        !g_ascii_string_to_unsigned(colon + 1, 10, 1, G_MAXINT, &number, NULL))
        return NULL;
    *line = (int)number;
    return g_strndup(file, (size_t)(colon - file));
}
