#include "source/libsnappy.h"

#include <dlfcn.h>
#include <glib.h>
#include <pthread.h>
#include <snappy-c.h>

static __typeof__(snappy_uncompress) *uncompress;
static char failure[512];

static void load(void)
{
    void *handle = dlopen("libsnappy.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (!handle || !(*(void **)&uncompress = dlsym(handle, "snappy_uncompress")))
        g_snprintf(failure, sizeof failure, "reading a snappy log needs libsnappy: %s", dlerror());
}

const char *sw_snappy_load(void)
{
    static pthread_once_t loaded = PTHREAD_ONCE_INIT;
    pthread_once(&loaded, load);
    return uncompress ? NULL : failure;
}

bool sw_snappy_expand(const char *input, size_t input_size, char *output, size_t size)
{
    return uncompress(input, input_size, output, &size) == SNAPPY_OK;
}
