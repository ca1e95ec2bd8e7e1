/* Files, folders and pipes on this machine. */
#include "source/file.h"
#include "source/names.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static sw_status list_folder(const sw_file *folder, GPtrArray *files, sw_error *error);

static sw_stream *open_file(const sw_file *file)
{
    return sw_stream_of_descriptor(open(file->name, O_RDONLY | O_CLOEXEC));
}

static sw_stream *open_standard_input(const sw_file *file G_GNUC_UNUSED)
{
    return sw_stream_of_pipe(STDIN_FILENO);
}

static const sw_file_type FOLDER = {.list = list_folder};
static const sw_file_type FILE_OR_PIPE = {.open = open_file};
static const sw_file_type STANDARD_INPUT = {.open = open_standard_input};

static sw_file *describe(const char *name, const char *absolute, const struct stat *status)
{
    sw_file *file = sw_file_new(S_ISDIR(status->st_mode) ? &FOLDER : &FILE_OR_PIPE, name);
    if (S_ISDIR(status->st_mode)) {
        file->key = g_strdup_printf("%ju:%ju", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
        file->path = g_strdup(absolute);
    } else if (S_ISREG(status->st_mode)) {
        file->key = g_strdup(absolute);
        file->size = status->st_size;
        /* The time of change is there because tools set the time of modification back. */
        file->stamp =
            g_strdup_printf("%" PRId64 " %jd.%ld %jd.%ld", file->size, (intmax_t)status->st_mtim.tv_sec,
                            status->st_mtim.tv_nsec, (intmax_t)status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
    } else {
        file->is_pipe = true;
    }
    return file;
}

static sw_file *describe_entry(const sw_file *folder, const char *entry)
{
    g_autofree char *name = g_build_filename(folder->name, entry, NULL);
    g_autofree char *absolute = g_build_filename(folder->path, entry, NULL);
    struct stat status;
    if (stat(name, &status) != 0) {
        int cause = errno;
        /* A link to nowhere, or a file that has just gone, is no loss unless it was a log. */
        bool is_absent = cause == ENOENT || cause == ELOOP;
        return is_absent && !sw_name_promises_log(name) ? NULL : sw_file_of_failure(name, g_strerror(cause));
    }
    return S_ISDIR(status.st_mode) || S_ISREG(status.st_mode) ? describe(name, absolute, &status) : NULL;
}

static int compare_entries(const struct dirent **left, const struct dirent **right)
{
    return strcmp((*left)->d_name, (*right)->d_name);
}

static int is_worth_listing(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 && !sw_name_is_clutter(entry->d_name);
}

static sw_status list_folder(const sw_file *folder, GPtrArray *files, sw_error *error)
{
    struct dirent **entries;
    int count = scandir(folder->name, &entries, is_worth_listing, compare_entries);
    if (count < 0)
        return sw_fail(error, SW_ERROR_IO, "%s", g_strerror(errno));
    for (int i = 0; i < count; i++) {
        sw_file *file = describe_entry(folder, entries[i]->d_name);
        if (file)
            g_ptr_array_add(files, file);
        free(entries[i]);
    }
    free(entries);
    return SW_OK;
}

sw_file *sw_local_file(const char *location)
{
    if (strcmp(location, "-") == 0) {
        sw_file *file = sw_file_new(&STANDARD_INPUT, "standard input");
        file->is_pipe = true;
        return file;
    }
    struct stat status;
    if (stat(location, &status) != 0)
        return sw_file_of_failure(location, g_strerror(errno));
    g_autofree char *absolute = g_canonicalize_filename(location, NULL);
    return describe(location, absolute, &status);
}
