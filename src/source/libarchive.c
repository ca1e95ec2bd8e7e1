#include "source/libarchive.h"

#include <dlfcn.h>
#include <stdbool.h>

sw_status sw_libarchive_load(sw_libarchive *library, sw_error *error)
{
    void *handle = dlopen("libarchive.so.13", RTLD_LAZY | RTLD_LOCAL);
    bool is_loaded = handle != NULL;
#define LOAD(name) is_loaded = is_loaded && (*(void **)&library->name = dlsym(handle, "archive_" #name));
    SW_LIBARCHIVE_FUNCTIONS(LOAD)
    return is_loaded ? SW_OK : sw_fail(error, SW_ERROR_IO, "reading an archive needs libarchive: %s", dlerror());
}
