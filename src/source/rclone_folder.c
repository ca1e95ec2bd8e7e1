/* Listing a remote place, and fetching its files: large ones as streams, small ones many to a call of rclone. */
#include "source/rclone.h"

#include "base/json_tree.h"
#include "base/scratch_folder.h"

#include <inttypes.h>
#include <string.h>

enum {
    SMALL_FILE = 4 * 1024 * 1024,
    BATCH_SIZE = 64 * 1024 * 1024,
};

typedef struct {
    sw_origin origin;
    char *root; /* as rclone spells it */
} remote;

static const char *root_of(const sw_file *file)
{
    return ((const remote *)file->origin)->root;
}

static char *join(const char *root, const char *path)
{
    bool needs_slash = *path && !g_str_has_suffix(root, "/") && !g_str_has_suffix(root, ":");
    return g_strconcat(root, needs_slash ? "/" : "", path, NULL);
}

static sw_stream *open_file(const sw_file *file)
{
    g_autofree char *spelled = join(root_of(file), file->path);
    return sw_rclone_cat(spelled, file->size);
}

/* An object's name can be anything. It is copied only if it is one line, and stays inside the folder. */
static bool is_safe_to_copy(const char *path)
{
    return *path && *path != '/' && !strpbrk(path, "\r\n") && !strstr(path, "..");
}

/* Whatever this fails to copy is streamed later, which then tells the cause. */
static void copy_batch(GPtrArray *batch, const char *paths)
{
    g_autoptr(sw_scratch_folder) folder = NULL;
    sw_error ignored;
    if (sw_scratch_folder_new(&folder, &ignored) != SW_OK)
        return;
    const char *root = root_of(g_ptr_array_index(batch, 0));
    const char *const arguments[] = {
        "copy", "--files-from-raw=-", "--no-traverse", "--transfers=16", "--checkers=16", "--", root, folder, NULL};
    sw_rclone_run(arguments, paths, NULL, NULL, &ignored);
    for (guint i = 0; i < batch->len; i++) {
        sw_file *file = g_ptr_array_index(batch, i);
        g_autofree char *path = g_build_filename(folder, file->path, NULL);
        g_autoptr(sw_file) local = sw_local_file(path);
        if (local->stamp && local->size >= file->size) {
            g_autoptr(sw_stream) stream = local->type->open(local);
            file->copy = sw_spool_add(file->origin->spool, stream);
        }
    }
}

static void fetch_files(sw_file *const *files, size_t count)
{
    g_autoptr(GPtrArray) batch = g_ptr_array_new();
    g_autoptr(GString) paths = g_string_new(NULL);
    int64_t size = 0;
    for (size_t i = 0; i < count && size < BATCH_SIZE; i++) {
        files[i]->was_fetched = true;
        if (files[i]->size <= SMALL_FILE && is_safe_to_copy(files[i]->path)) {
            g_ptr_array_add(batch, files[i]);
            g_string_append_printf(paths, "%s\n", files[i]->path);
            size += files[i]->size;
        }
    }
    if (batch->len > 1)
        copy_batch(batch, paths->str);
}

static const sw_file_type REMOTE_FILE = {.open = open_file, .fetch = fetch_files};

/* NULL for a line that is no entry, such as the brackets around them. */
static sw_file *parse_entry(const sw_file *folder, char *line)
{
    if (g_str_has_suffix(line, ","))
        line[strlen(line) - 1] = '\0';
    g_autoptr(sw_tree) entry = sw_tree_parse(line);
    const char *path = sw_tree_text(entry, "Path"), *time = sw_tree_text(entry, "ModTime");
    if (!path)
        return NULL;
    g_autofree char *name = join(folder->name, path);
    sw_file *file = sw_remote_file_new(&REMOTE_FILE, name, folder->origin, path);
    file->size = MAX(sw_tree_int(entry, "Size"), 0);
    /* HDFS lists an open file with the size of its finished blocks, so one that is being written has no stamp. */
    bool may_hide_growth = g_str_has_prefix(name, "hdfs:") && g_str_has_suffix(name, ".inprogress");
    g_autoptr(GDateTime) moment = time && !may_hide_growth ? g_date_time_new_from_iso8601(time, NULL) : NULL;
    if (moment)
        file->stamp = g_strdup_printf("%" PRId64 " %" PRId64 ".%d", file->size, g_date_time_to_unix(moment),
                                      g_date_time_get_microsecond(moment));
    return file;
}

/* rclone lists a file just as it lists a folder that holds one file of its own name. */
static bool is_the_location(const sw_file *folder, const sw_file *only)
{
    if (!g_str_has_suffix(folder->name, only->path))
        return false;
    g_autoptr(GString) status = g_string_new(NULL);
    sw_error ignored;
    const char *const arguments[] = {"lsjson", "--stat", "--", root_of(folder), NULL};
    return sw_rclone_run(arguments, NULL, status, NULL, &ignored) != SW_OK || !strstr(status->str, "\"IsDir\": true");
}

static sw_status list_folder(const sw_file *folder, GPtrArray *files, sw_error *error)
{
    /* The flags spare a request for each object. */
    const char *const arguments[] = {
        "lsjson", "--recursive", "--files-only", "--no-mimetype", "--use-server-modtime", "--", root_of(folder), NULL};
    g_autoptr(GString) listing = g_string_new(NULL);
    sw_status status = sw_rclone_run(arguments, NULL, listing, NULL, error);
    char *rest = listing->str;
    for (char *line; (line = strsep(&rest, "\n"));) {
        sw_file *file = parse_entry(folder, line);
        if (file)
            g_ptr_array_add(files, file);
    }
    g_ptr_array_sort(files, sw_file_compare_names);
    if (files->len == 1 && is_the_location(folder, files->pdata[0])) {
        g_autoptr(sw_file) listed = files->pdata[0];
        sw_file *file = files->pdata[0] = sw_remote_file_new(&REMOTE_FILE, folder->name, folder->origin, "");
        file->size = listed->size;
        file->stamp = g_steal_pointer(&listed->stamp);
        file->is_named = true;
    }
    return status;
}

static void clear_remote(sw_origin *origin)
{
    g_free(((remote *)origin)->root);
}

sw_file *sw_rclone_folder(const char *location)
{
    static const sw_file_type folder = {.list = list_folder};
    g_autofree char *shown = sw_rclone_shown(location);
    char *root;
    sw_error error;
    if (sw_rclone_path(location, &root, &error) != SW_OK)
        return sw_file_of_failure(shown, error.message);
    if (!root)
        return NULL;
    remote *place = g_new(remote, 1);
    *place = (remote){{.clear = clear_remote}, root};
    return sw_remote_file_new(&folder, shown, &place->origin, "");
}
