#include "writer/repair/folder.h"

#include "source/rclone.h"

#include <stdlib.h>
#include <string.h>

static void entry_free(void *data)
{
    sw_entry *entry = data;
    g_free(entry->path);
    g_free(entry->sha256);
    g_free(entry);
}

GPtrArray *sw_entries_new(void)
{
    return g_ptr_array_new_with_free_func(entry_free);
}

sw_entry *sw_entries_add(GPtrArray *entries, const char *path, int64_t size, int64_t modified_at)
{
    sw_entry *entry = g_new(sw_entry, 1);
    *entry = (sw_entry){g_strdup(path), size, modified_at, NULL};
    g_ptr_array_add(entries, entry);
    return entry;
}

static int by_path(const void *a, const void *b)
{
    return strcmp((*(sw_entry *const *)a)->path, (*(sw_entry *const *)b)->path);
}

sw_entry *sw_entries_find(const GPtrArray *listing, const char *path)
{
    sw_entry wanted = {.path = (char *)path}, *key = &wanted;
    sw_entry **found = listing->len ? bsearch(&key, listing->pdata, listing->len, sizeof key, by_path) : NULL;
    return found ? *found : NULL;
}

bool sw_path_stays_inside(const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    for (char **part = parts; *part; part++)
        if (!**part || strcmp(*part, ".") == 0 || strcmp(*part, "..") == 0)
            return false;
    return *path && !strpbrk(path, "\r\n");
}

/* Follows the symbolic links in as much of an absolute path as exists. */
static char *resolve(const char *path)
{
    char real[PATH_MAX];
    if (realpath(path, real))
        return g_strdup(real);
    g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *real_parent = resolve(parent);
    return g_build_filename(real_parent, name, NULL);
}

sw_status sw_folder_new(const char *typed, sw_folder **folder, sw_error *error)
{
    char *address = NULL;
    const char *path = g_str_has_prefix(typed, "file:/") ? typed + strlen("file:") : typed;
    if (path == typed)
        SW_TRY(sw_rclone_path(typed, &address, error));
    *folder = g_new(sw_folder, 1);
    if (address) {
        **folder = (sw_folder){sw_rclone_shown(typed), address, true, sw_rclone_actions()};
        return SW_OK;
    }
    char *name = g_canonicalize_filename(g_str_has_prefix(path, "//") ? path + 1 : path, NULL);
    **folder = (sw_folder){name, resolve(name), false, sw_disk_actions()};
    return SW_OK;
}

sw_folder *sw_folder_child(const sw_folder *parent, const char *name)
{
    sw_folder *child = g_memdup2(parent, sizeof *parent);
    child->name = g_strconcat(parent->name, "/", name, NULL);
    child->address = g_strconcat(parent->address, "/", name, NULL);
    return child;
}

void sw_folder_free(sw_folder *folder)
{
    if (!folder)
        return;
    g_free(folder->name);
    g_free(folder->address);
    g_free(folder);
}

const char *sw_folder_identity(const sw_folder *folder)
{
    if (!folder->remote)
        return folder->address;
    const char *path = strchr(folder->name + 1, ':');
    return path ? path + strspn(path, ":/") : "";
}

bool sw_folder_holds(const sw_folder *outer, const sw_folder *inner)
{
    const char *start = sw_folder_identity(outer), *whole = sw_folder_identity(inner);
    size_t length = strlen(start);
    return g_str_has_prefix(whole, start) && (length == 0 || start[length - 1] == '/' || strchr("/", whole[length]));
}

sw_status sw_folder_list(const sw_folder *folder, GPtrArray **listing, sw_error *error)
{
    g_clear_pointer(listing, g_ptr_array_unref);
    *listing = sw_entries_new();
    SW_TRY(folder->actions->list(folder, *listing, error));
    g_ptr_array_sort(*listing, by_path);
    return SW_OK;
}

sw_status sw_folder_hash(const sw_folder *folder, const GPtrArray *files, sw_error *error)
{
    g_autoptr(GPtrArray) unhashed = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++)
        if (!((sw_entry *)files->pdata[i])->sha256)
            g_ptr_array_add(unhashed, files->pdata[i]);
    return unhashed->len ? folder->actions->hash(folder, unhashed, error) : SW_OK;
}
