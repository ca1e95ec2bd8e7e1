#include "base/units.h"
#include "cli/frame.h"

#include <stdio.h>
#include <unistd.h>

enum {
    PATIENCE_US = 400 * 1000,
    BAR_WIDTH = 24,
};

void cli_progress_show(cli_progress *bar, const sw_ingest_progress *progress)
{
    int64_t elapsed = g_get_monotonic_time() - bar->started_at;
    if (elapsed < PATIENCE_US || !isatty(STDERR_FILENO) || g_strcmp0(g_getenv("TERM"), "dumb") == 0)
        return;
    g_autoptr(GString) line = g_string_new(NULL);
    if (progress->bytes_found > 0) {
        double share = MIN((double)progress->bytes_read / (double)progress->bytes_found, 1);
        g_string_append_c(line, '[');
        for (int i = 0; i < BAR_WIDTH; i++)
            g_string_append_c(line, i < share * BAR_WIDTH ? '#' : '-');
        g_string_append_printf(line, "] %3d%%  ", (int)(share * 100));
    }
    int64_t rate = (int64_t)((double)progress->bytes_decoded * G_USEC_PER_SEC / (double)elapsed);
    g_string_append_printf(line, "%s, %s, %s/s", sw_format_counted(progress->logs, "log", NULL).text,
                           sw_format_bytes(progress->bytes_decoded).text, sw_format_bytes(rate).text);
    fprintf(stderr, "\r%.*s\033[K", cli_style_of(STDERR_FILENO).width - 1, line->str);
    bar->shown = true;
}

void cli_progress_erase(cli_progress *bar)
{
    if (bar->shown)
        fputs("\r\033[K", stderr);
    bar->shown = false;
}
