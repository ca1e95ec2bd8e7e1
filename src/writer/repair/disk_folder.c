#include "writer/repair/folder.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

static sw_status system_failure(const char *path, sw_error *error)
{
    return sw_fail(error, SW_ERROR_IO, "%s: %s", path, g_strerror(errno));
}

static sw_status list_under(const sw_folder *folder, const char *under, GPtrArray *listing, sw_error *error)
{
    g_autofree char *place = g_build_filename(folder->address, under, NULL);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GDir) names = g_dir_open(place, 0, &failure);
    if (!names)
        return failure->code == G_FILE_ERROR_NOENT ? SW_OK : sw_fail(error, SW_ERROR_IO, "%s", failure->message);
    for (const char *name; (name = g_dir_read_name(names));) {
        g_autofree char *full = g_build_filename(place, name, NULL);
        struct stat status;
        if (lstat(full, &status) != 0)
            return system_failure(full, error);
        if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
            return sw_fail(error, SW_ERROR_INPUT, "%s is a link or a device, which could lead out of %s", full,
                           folder->name);
        g_autofree char *path = g_strconcat(under, name, S_ISDIR(status.st_mode) ? "/" : "", NULL);
        sw_entries_add(listing, path, status.st_size, status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1000000);
        if (S_ISDIR(status.st_mode))
            SW_TRY(list_under(folder, path, listing, error));
    }
    return SW_OK;
}

static sw_status list(const sw_folder *folder, GPtrArray *listing, sw_error *error)
{
    return list_under(folder, "", listing, error);
}

static sw_status hash(const sw_folder *folder, const GPtrArray *files, sw_error *error)
{
    for (guint i = 0; i < files->len; i++) {
        sw_entry *file = files->pdata[i];
        g_autofree char *path = g_build_filename(folder->address, file->path, NULL);
        FILE *stream = fopen(path, "rbe");
        if (!stream)
            return system_failure(path, error);
        g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
        guchar block[65536];
        while (!feof(stream) && !ferror(stream))
            g_checksum_update(sum, block, (gssize)fread(block, 1, sizeof block, stream));
        sw_status status = ferror(stream) ? system_failure(path, error) : SW_OK;
        fclose(stream);
        SW_TRY(status);
        file->sha256 = g_strdup(g_checksum_get_string(sum));
    }
    return SW_OK;
}

static sw_status make_parent(const char *path, sw_error *error)
{
    g_autofree char *parent = g_path_get_dirname(path);
    return g_mkdir_with_parents(parent, 0777) == 0 ? SW_OK : system_failure(parent, error);
}

static sw_status move(const sw_folder *from, const sw_folder *to, const GPtrArray *files, sw_error *error)
{
    for (guint i = 0; i < files->len; i++) {
        const sw_entry *file = files->pdata[i];
        g_autofree char *source = g_build_filename(from->address, file->path, NULL);
        g_autofree char *destination = g_build_filename(to->address, file->path, NULL);
        SW_TRY(make_parent(destination, error));
        if (g_rename(source, destination) != 0)
            return sw_fail(error, SW_ERROR_IO, "%s cannot be moved to %s: %s", source, to->name, g_strerror(errno));
    }
    return SW_OK;
}

static sw_status read_file(const sw_folder *folder, const char *path, GString *content, sw_error *error)
{
    g_autofree char *full = g_build_filename(folder->address, path, NULL), *bytes = NULL;
    g_autoptr(GError) failure = NULL;
    gsize length;
    if (!g_file_get_contents(full, &bytes, &length, &failure))
        return sw_fail(error, SW_ERROR_IO, "%s", failure->message);
    g_string_append_len(content, bytes, (gssize)length);
    return SW_OK;
}

static sw_status write_file(const sw_folder *folder, const char *path, const char *content, sw_error *error)
{
    g_autofree char *full = g_build_filename(folder->address, path, NULL);
    g_autoptr(GError) failure = NULL;
    SW_TRY(make_parent(full, error));
    if (!g_file_set_contents_full(full, content, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0666,
                                  &failure))
        return sw_fail(error, SW_ERROR_IO, "%s", failure->message);
    return SW_OK;
}

static sw_status fetch(const sw_folder *folder, const GPtrArray *files G_GNUC_UNUSED, const char *local,
                       sw_error *error)
{
    return symlink(folder->address, local) == 0 ? SW_OK : system_failure(local, error);
}

const sw_folder_actions *sw_disk_actions(void)
{
    static const sw_folder_actions actions = {list, hash, move, read_file, write_file, fetch};
    return &actions;
}
