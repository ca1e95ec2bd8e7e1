/* A folder that repair works in, on disk or through rclone. Files are named by their paths within it. */
#ifndef SW_WRITER_REPAIR_FOLDER_H
#define SW_WRITER_REPAIR_FOLDER_H

#include "base/error.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char *path; /* a folder's ends in a slash */
    int64_t size, modified_at;
    char *sha256; /* NULL until it is hashed */
} sw_entry;

/* An array that owns its entries. */
GPtrArray *sw_entries_new(void);
sw_entry *sw_entries_add(GPtrArray *entries, const char *path, int64_t size, int64_t modified_at);

/* In a listing, which is sorted by path. NULL if it is not there. */
sw_entry *sw_entries_find(const GPtrArray *listing, const char *path);

/* Relative, on one line, and without an empty, "." or ".." part. */
bool sw_path_stays_inside(const char *path);

typedef struct sw_folder sw_folder;

typedef struct {
    sw_status (*list)(const sw_folder *folder, GPtrArray *listing, sw_error *error);
    sw_status (*hash)(const sw_folder *folder, const GPtrArray *files, sw_error *error);
    sw_status (*move)(const sw_folder *from, const sw_folder *to, const GPtrArray *files, sw_error *error);
    sw_status (*read)(const sw_folder *folder, const char *path, GString *content, sw_error *error);
    /* Whole or not at all, and durably. */
    sw_status (*write)(const sw_folder *folder, const char *path, const char *content, sw_error *error);
    /* Makes the files readable under `local`, a path that does not exist yet. */
    sw_status (*fetch)(const sw_folder *folder, const GPtrArray *files, const char *local, sw_error *error);
} sw_folder_actions;

struct sw_folder {
    char *name;    /* as the user knows it: an absolute path, a URL or rclone's remote:path */
    char *address; /* the path without symbolic links, or the name in rclone's spelling */
    bool remote;
    const sw_folder_actions *actions;
};

const sw_folder_actions *sw_disk_actions(void);
const sw_folder_actions *sw_rclone_actions(void);

/* Nothing is contacted or made yet. */
sw_status sw_folder_new(const char *typed, sw_folder **folder, sw_error *error);
sw_folder *sw_folder_child(const sw_folder *parent, const char *name);
void sw_folder_free(sw_folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_folder, sw_folder_free)

/* What two names of one folder share: its real path, or its bucket and path. */
const char *sw_folder_identity(const sw_folder *folder);

/* Whether `inner` is `outer` or lies in it. */
bool sw_folder_holds(const sw_folder *outer, const sw_folder *inner);

/* Everything under the folder, at any depth. A missing folder is empty. Replaces *listing. */
sw_status sw_folder_list(const sw_folder *folder, GPtrArray **listing, sw_error *error);

/* Sets the sha256 of those files that have none. */
sw_status sw_folder_hash(const sw_folder *folder, const GPtrArray *files, sw_error *error);

#endif
