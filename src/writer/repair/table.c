#include "writer/repair/table.h"

#include <string.h>

typedef struct {
    const char *pattern; /* of one part of a path */
    const char *manager; /* NULL for the trace of a running write */
} marker;

static const marker markers[] = {
    {"_delta_log", "Delta Lake"},
    {"*.metadata.json", "Iceberg"},
    {".hoodie", "Hudi"},
    {"_spark_metadata", "a streaming sink"},
    {"_orc_acid_version", "Hive's transactions"},
    {"delta_???????_???????*", "Hive's transactions"},
    {"_temporary", NULL},
    {".spark-staging*", NULL},
    {".hive-staging*", NULL},
    {"__magic*", NULL},
    {"*._COPYING_", NULL},
};

static sw_status check_part(const sw_folder *table, const char *path, const char *part, sw_error *error)
{
    for (const marker *known = markers; known < markers + G_N_ELEMENTS(markers); known++) {
        if ((*known->pattern != '*' && *known->pattern != *part) || !g_pattern_match_simple(known->pattern, part))
            continue;
        if (known->manager)
            return sw_fail(error, SW_ERROR_USAGE,
                           "%s is managed by %s (it holds %s), and moving its files would break it", table->name,
                           known->manager, path);
        return sw_fail(error, SW_ERROR_USAGE,
                       "%s shows a write in progress (%s): wait for it, or move that aside if its job is dead",
                       table->name, path);
    }
    return SW_OK;
}

sw_status sw_table_list(const sw_folder *table, GPtrArray **listing, sw_error *error)
{
    SW_TRY(sw_folder_list(table, listing, error));
    for (guint i = 0; i < (*listing)->len; i++) {
        const char *path = ((sw_entry *)(*listing)->pdata[i])->path;
        g_auto(GStrv) parts = g_strsplit(path, "/", -1);
        for (char **part = parts; *part; part++)
            SW_TRY(check_part(table, path, *part, error));
        if (!g_str_has_suffix(path, "/") && !(sw_path_stays_inside(path) && g_utf8_validate(path, -1, NULL)))
            return sw_fail(error, SW_ERROR_INPUT, "%s holds a file with a name that Spark would not give: %s",
                           table->name, path);
    }
    return SW_OK;
}

bool sw_is_data_file(const char *path)
{
    for (const char *part = path;; part++) {
        size_t length = strcspn(part, "/");
        if (length == 0 || *part == '.' || (*part == '_' && !memchr(part, '=', length)))
            return false;
        part += length;
        if (!*part)
            return true;
    }
}

size_t sw_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

char *sw_table_digest(const GPtrArray *listing, const GPtrArray *leaving)
{
    g_autoptr(GHashTable) left_out = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; leaving && i < leaving->len; i++)
        g_hash_table_add(left_out, ((sw_entry *)leaving->pdata[i])->path);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < listing->len; i++) {
        const sw_entry *file = listing->pdata[i];
        if (sw_is_data_file(file->path) && !g_hash_table_contains(left_out, file->path))
            g_string_append_printf(lines, "%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s\n", file->size,
                                   file->modified_at, file->path);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, lines->str, (gssize)lines->len);
}
