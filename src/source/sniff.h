/* Tells what a decoded stream holds from its first bytes. */
#ifndef SW_SOURCE_SNIFF_H
#define SW_SOURCE_SNIFF_H

#include "source/stream.h"

typedef enum {
    SW_CONTENT_OTHER,
    SW_CONTENT_LOG,
    SW_CONTENT_DATABRICKS_PART,
    SW_CONTENT_ARCHIVE,
    SW_CONTENT_UNREADABLE, /* a log in a form that cannot be read, or a file that fails before it shows what it is */
} sw_content_kind;

typedef struct {
    sw_content_kind kind;
    char context_id[24]; /* of a Databricks part */
    int64_t rollover;    /* of a Databricks part */
} sw_content;

/*
 * Consumes nothing. Where a log is expected it looks further, and anything else is unreadable. The error gives the
 * cause for unreadable content.
 */
sw_content sw_sniff(sw_window *window, bool expects_log, sw_error *error);

#endif
