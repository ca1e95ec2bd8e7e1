#include "base/names.h"

#include <glib.h>
#include <string.h>

enum {
    LONGEST_COMPARED = 64
};

/* Insertions, deletions, substitutions and swaps of neighbours. */
static int edit_distance(const char *a, const char *b)
{
    int rows = (int)strnlen(a, LONGEST_COMPARED);
    int columns = (int)strnlen(b, LONGEST_COMPARED);
    int cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int replaced = cost[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]));
            int moved = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            cost[i][j] = MIN(replaced, moved);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

const char *sw_nearest_name(const char *typed, const char *const *names)
{
    const char *nearest = NULL;
    int least = G_MAXINT;
    for (; *names; names++) {
        int distance = 2 * edit_distance(typed, *names);
        /* "skew" is nearer to "task-skew" than to "spill". */
        if (strlen(typed) >= 3 && strstr(*names, typed))
            distance = MIN(distance, 3);
        if (distance < least) {
            least = distance;
            nearest = *names;
        }
    }
    return nearest;
}

char *sw_unknown_name(const char *kind, const char *typed, const char *const *names)
{
    const char *nearest = sw_nearest_name(typed, names);
    if (!nearest)
        return g_strdup_printf("unknown %s \"%s\"", kind, typed);
    return g_strdup_printf("unknown %s \"%s\"; the nearest is \"%s\"", kind, typed, nearest);
}

bool sw_job_matches(const char *pattern, const char *name)
{
    if (!name)
        return false;
    g_autofree char *lower_pattern = g_ascii_strdown(pattern, -1);
    g_autofree char *lower_name = g_ascii_strdown(name, -1);
    return g_pattern_match_simple(lower_pattern, lower_name);
}

/* The spelling that the ledger gives a path. */
static char *normal_pattern(const char *pattern)
{
    GString *normal = g_string_new(pattern);
    if (g_str_has_prefix(pattern, "s3a://") || g_str_has_prefix(pattern, "s3n://"))
        g_string_erase(normal, 2, 1);
    else if (g_str_has_prefix(pattern, "file:///"))
        g_string_erase(normal, strlen("file:"), 2);
    while (normal->len > 1 && normal->str[normal->len - 1] == '/')
        g_string_truncate(normal, normal->len - 1);
    return g_string_free(normal, FALSE);
}

bool sw_target_matches(const char *pattern, const char *name)
{
    if (!name)
        return false;
    g_autofree char *normal = normal_pattern(pattern);
    g_autofree char *whole = normal_pattern(name);
    /* Tables are named in any letter case, and paths are not. */
    bool is_path = strchr(whole, '/') != NULL;
    for (const char *part = whole;; part++) {
        if (is_path ? g_pattern_match_simple(normal, part) : sw_job_matches(normal, part))
            return true;
        part = strpbrk(part, is_path ? ":/" : ":.");
        if (!part)
            return false;
    }
}

const char *sw_target_label(const char *name)
{
    return name && g_str_has_prefix(name, "file:/") ? name + strlen("file:") : name;
}
