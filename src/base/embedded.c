#include "base/embedded.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

static int compare_paths(const void *path, const void *file)
{
    return strcmp(path, ((const sw_embedded_file *)file)->path);
}

const char *sw_embedded(const char *path)
{
    const sw_embedded_file *file = bsearch(path, sw_embedded_files, sw_embedded_count, sizeof *file, compare_paths);
    return file ? file->text : NULL;
}

const sw_embedded_file *sw_embedded_under(const char *prefix, size_t *count)
{
    size_t first = 0;
    while (first < sw_embedded_count && !g_str_has_prefix(sw_embedded_files[first].path, prefix))
        first++;
    size_t end = first;
    while (end < sw_embedded_count && g_str_has_prefix(sw_embedded_files[end].path, prefix))
        end++;
    *count = end - first;
    return sw_embedded_files + first;
}
