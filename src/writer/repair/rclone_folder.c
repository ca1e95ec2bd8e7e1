#include "base/json_tree.h"
#include "source/rclone.h"
#include "writer/repair/folder.h"

#include <string.h>

#define SHA256_DIGITS 64

/* Runs `rclone COMMAND FIRST SECOND` on just these files. Their names are no patterns to it. */
static sw_status run_on_files(const char *command, const char *option, const char *first, const char *second,
                              const GPtrArray *files, GString *output, sw_error *error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < files->len; i++)
        g_string_append_printf(names, "%s\n", ((sw_entry *)files->pdata[i])->path);
    const char *arguments[] = {command, option, "--no-traverse", "--transfers=16", "--files-from-raw=-", "--", first,
                               second,  NULL};
    return sw_rclone_run(arguments, names->str, output, NULL, error);
}

static sw_status list(const sw_folder *folder, GPtrArray *listing, sw_error *error)
{
    const char *arguments[] = {
        "lsjson", "--recursive", "--files-only", "--no-mimetype", "--use-server-modtime", "--", folder->address, NULL};
    g_autoptr(GString) output = g_string_new(NULL);
    int exit_status;
    sw_error failure = {0};
    if (sw_rclone_run(arguments, NULL, output, &exit_status, &failure) != SW_OK)
        return exit_status == SW_RCLONE_NO_FOLDER
                   ? SW_OK
                   : sw_fail(error, failure.status, "%s: %s", folder->name, failure.message);
    g_autoptr(sw_tree) items = sw_tree_parse(output->str);
    if (!items)
        return sw_fail(error, SW_ERROR_IO, "%s: rclone's listing is not JSON", folder->name);
    for (size_t i = 0; i < sw_tree_length(items); i++) {
        const sw_tree *item = sw_tree_item(items, i);
        const char *path = sw_tree_text(item, "Path"), *time = sw_tree_text(item, "ModTime");
        g_autoptr(GDateTime) modified = time ? g_date_time_new_from_iso8601(time, NULL) : NULL;
        if (!path || !modified || sw_tree_int(item, "Size") < 0)
            return sw_fail(error, SW_ERROR_IO, "%s: rclone lists a file without its name, size or time", folder->name);
        sw_entries_add(listing, path, sw_tree_int(item, "Size"),
                       g_date_time_to_unix(modified) * 1000 + g_date_time_get_microsecond(modified) / 1000);
    }
    return SW_OK;
}

/* The bytes are read, because a store's own checksum depends on how an object was uploaded and encrypted. */
static sw_status hash(const sw_folder *folder, const GPtrArray *files, sw_error *error)
{
    g_autoptr(GString) output = g_string_new(NULL);
    SW_TRY(run_on_files("hashsum", "--download", "sha256", folder->address, files, output, error));
    g_auto(GStrv) lines = g_strsplit(output->str, "\n", -1);
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **line = lines; *line; line++)
        if (strspn(*line, "0123456789abcdef") == SHA256_DIGITS && g_str_has_prefix(*line + SHA256_DIGITS, "  "))
            g_hash_table_insert(by_path, *line + SHA256_DIGITS + 2, *line);
    for (guint i = 0; i < files->len; i++) {
        sw_entry *file = files->pdata[i];
        const char *line = g_hash_table_lookup(by_path, file->path);
        if (!line)
            return sw_fail(error, SW_ERROR_IO, "%s/%s could not be read: has it just gone?", folder->name, file->path);
        file->sha256 = g_strndup(line, SHA256_DIGITS);
    }
    return SW_OK;
}

static sw_status move(const sw_folder *from, const sw_folder *to, const GPtrArray *files, sw_error *error)
{
    return run_on_files("move", "--ignore-times", from->address, to->address, files, NULL, error);
}

static sw_status read_file(const sw_folder *folder, const char *path, GString *content, sw_error *error)
{
    g_autofree char *address = g_strconcat(folder->address, "/", path, NULL);
    return sw_rclone_run((const char *[]){"cat", "--", address, NULL}, NULL, content, NULL, error);
}

static sw_status write_file(const sw_folder *folder, const char *path, const char *content, sw_error *error)
{
    g_autofree char *address = g_strconcat(folder->address, "/", path, NULL);
    /* Told the size, rclone fails on input that ends early, rather than store a part of it. */
    g_autofree char *size = g_strdup_printf("--size=%zu", strlen(content));
    return sw_rclone_run((const char *[]){"rcat", size, "--", address, NULL}, content, NULL, NULL, error);
}

static sw_status fetch(const sw_folder *folder, const GPtrArray *files, const char *local, sw_error *error)
{
    return run_on_files("copy", "--ignore-times", folder->address, local, files, NULL, error);
}

const sw_folder_actions *sw_rclone_actions(void)
{
    static const sw_folder_actions actions = {list, hash, move, read_file, write_file, fetch};
    return &actions;
}
