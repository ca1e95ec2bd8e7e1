/* Object stores, HDFS and every other place that rclone reaches. */
#ifndef SW_SOURCE_RCLONE_H
#define SW_SOURCE_RCLONE_H

#include "source/file.h"

/*
 * rclone's spelling of s3://, gs://, abfss://, hdfs:// and their kin, or of remote:path; NULL for a local path. Free it
 * with g_free. Fails on a scheme that rclone does not serve, and on a URL that holds a password.
 */
sw_status sw_rclone_path(const char *location, char **spelled, sw_error *error);
/* The location without its credentials or last slashes. Free it with g_free. */
char *sw_rclone_shown(const char *location);

/* rclone's exit statuses for what is not there. */
enum {
    SW_RCLONE_NO_FOLDER = 3,
    SW_RCLONE_NO_FILE = 4,
};

/*
 * Runs rclone to its end. `arguments`, ended by NULL, start with the subcommand. `input`, `output` and `exit_status`
 * may be NULL. The message is rclone's, without secrets.
 */
sw_status sw_rclone_run(const char *const *arguments, const char *input, GString *output, int *exit_status,
                        sw_error *error);
/* The bytes of one file, of which there must be at least `size`. */
sw_stream *sw_rclone_cat(const char *spelled, int64_t size);

/* A remote location as a folder of every file under it. NULL for a local path. */
sw_file *sw_rclone_folder(const char *location);

#endif
