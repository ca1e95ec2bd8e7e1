#include "source/names.h"

#include <glib.h>
#include <string.h>

#define DIGITS "0123456789"

const char *sw_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *after(const char *text, const char *prefix)
{
    return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : NULL;
}

static bool is_log_suffixes(const char *text)
{
    static const char *const suffixes[] = {".zstd",   ".zst", ".lz4",        ".lzf",
                                           ".snappy", ".gz",  ".inprogress", ".compact"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        const char *rest = after(text, suffixes[i]);
        if (rest && is_log_suffixes(rest))
            return true;
    }
    return *text == '\0';
}

bool sw_name_parse_rolled(const char *path, sw_rolled_name *rolled)
{
    const char *number = after(sw_base_name(path), "events_");
    size_t digits = number ? strspn(number, DIGITS) : 0;
    if (digits == 0 || digits > 9 || number[digits] != '_')
        return false;
    const char *id = number + digits + 1;
    size_t id_length = strcspn(id, ".");
    *rolled = (sw_rolled_name){g_ascii_strtoll(number, NULL, 10), id, id_length, strstr(id, ".compact") != NULL};
    return id_length && is_log_suffixes(id + id_length);
}

bool sw_name_is_databricks_current(const char *path)
{
    const char *rest = after(sw_base_name(path), "eventlog");
    return rest && is_log_suffixes(rest);
}

bool sw_name_is_databricks_dated(const char *path)
{
    const char *date = after(sw_base_name(path), "eventlog-");
    size_t length = date ? strspn(date, DIGITS "-") : 0;
    return length && memmem(date, length, "--", 2) && is_log_suffixes(date + length);
}

/* As local mode, standalone, YARN, Kubernetes and Glue make them, perhaps with an attempt's number. */
static bool is_application_id(const char *name)
{
    static const char *const prefixes[] = {"local-", "app-", "application_", "spark-application-", "spark-"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        const char *id = after(name, prefixes[i]);
        if (id && strspn(id, DIGITS "abcdef") >= 13 && is_log_suffixes(id + strspn(id, DIGITS "abcdef-_")))
            return true;
    }
    return false;
}

bool sw_name_promises_log(const char *path)
{
    sw_rolled_name rolled;
    if (sw_name_parse_rolled(path, &rolled))
        return is_application_id(rolled.id) || strstr(path, "eventlog_v2_");
    return is_application_id(sw_base_name(path)) || sw_name_is_databricks_current(path) ||
           sw_name_is_databricks_dated(path);
}

bool sw_name_is_rolled_folder(const char *path)
{
    return g_str_has_prefix(sw_base_name(path), "eventlog_v2_");
}

bool sw_name_is_clutter(const char *path)
{
    const char *name = sw_base_name(path);
    return g_str_has_prefix(name, "appstatus_") || g_str_has_prefix(name, "._") ||
           (name[0] == '.' && g_str_has_suffix(name, ".crc"));
}
