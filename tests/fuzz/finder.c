/* Any file, be it an archive, a log or neither, is walked to its end without a fault. So is any remote name spelled. */
#include "source/names.h"
#include "source/rclone.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    MOST_READS = 50
};

static void walk(const char *path)
{
    static char buffer[64 * 1024];
    sw_finder *finder = sw_finder_new(&path, 1, NULL);
    sw_log *log;
    sw_error error;
    while (sw_finder_next(finder, &log, &error) != SW_OK || log) {
        size_t length;
        for (int reads = 0; log && reads < MOST_READS; reads++)
            if (sw_log_read(log, buffer, sizeof buffer, &length, &error) == SW_READ_END)
                break;
        sw_log_free(log);
    }
    sw_finder_free(finder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int file = memfd_create("input", 0);
    ssize_t written = write(file, data, size);
    g_assert(written == (ssize_t)size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    walk(path);
    close(file);

    /* These only read the name; nothing is opened. */
    g_autofree char *name = g_strndup((const char *)data, MIN(size, 200));
    g_free(sw_rclone_shown(name));
    g_autofree char *spelled = NULL;
    sw_error error;
    sw_rclone_path(name, &spelled, &error);
    sw_name_promises_log(name);
    return 0;
}
