#include "base/scratch_folder.h"

#include <ftw.h>
#include <stdio.h>

#define OPEN_FOLDERS_MAX 16

sw_status sw_scratch_folder_new(sw_scratch_folder **folder, sw_error *error)
{
    g_autoptr(GError) failure = NULL;
    g_autofree char *made = g_dir_make_tmp("sparkwright-XXXXXX", &failure);
    if (!made)
        return sw_fail(error, SW_ERROR_IO, "%s", failure->message);
    *folder = g_canonicalize_filename(made, NULL);
    return SW_OK;
}

static int remove_one(const char *path, const struct stat *status G_GNUC_UNUSED, int kind G_GNUC_UNUSED,
                      struct FTW *place G_GNUC_UNUSED)
{
    remove(path);
    return 0;
}

void sw_scratch_folder_free(sw_scratch_folder *folder)
{
    if (folder)
        nftw(folder, remove_one, OPEN_FOLDERS_MAX, FTW_DEPTH | FTW_PHYS);
    g_free(folder);
}
