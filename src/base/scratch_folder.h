/* A private temporary folder. */
#ifndef SW_BASE_SCRATCH_FOLDER_H
#define SW_BASE_SCRATCH_FOLDER_H

#include "base/error.h"

/* Its absolute path. */
typedef char sw_scratch_folder;

sw_status sw_scratch_folder_new(sw_scratch_folder **folder, sw_error *error);

/* Deletes the folder and all in it. A symbolic link is deleted, never followed. */
void sw_scratch_folder_free(sw_scratch_folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_scratch_folder, sw_scratch_folder_free)

#endif
