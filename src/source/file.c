#include "source/file.h"

#include "source/codec.h"

#include <string.h>

sw_file *sw_file_new(const sw_file_type *type, const char *name)
{
    sw_file *file = g_new0(sw_file, 1);
    file->type = type;
    file->name = g_strdup(name);
    return file;
}

sw_file *sw_remote_file_new(const sw_file_type *type, const char *name, sw_origin *origin, const char *path)
{
    sw_file *file = sw_file_new(type, name);
    file->key = g_strdup(name);
    file->path = g_strdup(path);
    file->origin = origin;
    if (origin->files++ == 0)
        origin->spool = sw_spool_new();
    return file;
}

void sw_file_free(sw_file *file)
{
    if (!file)
        return;
    sw_file_close(file);
    sw_piece_free(file->copy);
    if (file->origin && --file->origin->files == 0) {
        file->origin->clear(file->origin);
        sw_spool_release(file->origin->spool);
        g_free(file->origin);
    }
    g_free(file->name);
    g_free(file->key);
    g_free(file->stamp);
    g_free(file->path);
    g_free(file);
}

int sw_file_compare_names(const void *left, const void *right)
{
    return strcmp((*(sw_file *const *)left)->name, (*(sw_file *const *)right)->name);
}

sw_window *sw_file_open(sw_file *file)
{
    if (!file->plain) {
        sw_window *stored = sw_window_new(file->copy ? sw_piece_open(file->copy) : file->type->open(file));
        file->stored = stored;
        file->plain = sw_decode(stored);
    }
    return file->plain;
}

void sw_file_close(sw_file *file)
{
    sw_window_free(g_steal_pointer(&file->plain));
    file->stored = NULL;
}

static sw_stream *open_failure(const sw_file *file)
{
    return sw_stream_of_failure(file->path);
}

sw_file *sw_file_of_failure(const char *name, const char *cause)
{
    static const sw_file_type failure = {.open = open_failure};
    sw_file *file = sw_file_new(&failure, name);
    file->path = g_strdup(cause);
    return file;
}
