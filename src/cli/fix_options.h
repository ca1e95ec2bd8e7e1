/* What `fix` and `replay` share. */
#ifndef SW_CLI_FIX_OPTIONS_H
#define SW_CLI_FIX_OPTIONS_H

#include "cli/cli.h"

#include <sparkwright/fix.h>

/* clang-format off */
#define CLI_FIX_OPTIONS \
    {.name = "key", .value = "COLUMNS", .help = "the columns that identify a row, with commas between them"}, \
    {.name = "owns-partitions", .help = "no two batches write to one partition, so a rerun may replace it"}, \
    {.name = "notes", .help = "also rewrite the writes whose findings are only notes"}
/* clang-format on */

/* Opens the store and fills `options`, whose key lives in `key`; free that with g_strfreev. */
sw_status cli_open_for_fix(cli_context *cli, sw_fix_options *options, char ***key, sw_error *error);

const char *cli_target_label(const char *target);

#endif
