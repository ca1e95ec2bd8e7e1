#include "source/location.h"

#include "source/history_server.h"
#include "source/rclone.h"

static sw_file *locate(const char *location, char **trusted_server)
{
    const char *scheme = g_uri_peek_scheme(location);
    if (g_strcmp0(scheme, "http") == 0 || g_strcmp0(scheme, "https") == 0)
        return sw_history_server_folder(location, trusted_server);
    if (g_file_test(location, G_FILE_TEST_EXISTS))
        return sw_local_file(location);
    g_autofree char *path = g_strcmp0(scheme, "file") == 0 ? g_filename_from_uri(location, NULL, NULL) : NULL;
    sw_file *remote = path ? NULL : sw_rclone_folder(location);
    return remote ? remote : sw_local_file(path ? path : location);
}

void sw_locate(const char *const *locations, size_t count, GPtrArray *files)
{
    g_autofree char *trusted_server = NULL;
    for (size_t i = 0; i < count; i++) {
        sw_file *file = locate(locations[i], &trusted_server);
        file->is_named = true;
        g_ptr_array_add(files, file);
    }
}
