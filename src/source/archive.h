/* The members of a zip or tar file, one after another. */
#ifndef SW_SOURCE_ARCHIVE_H
#define SW_SOURCE_ARCHIVE_H

#include "source/file.h"

#define SW_MAX_ARCHIVE_DEPTH 4

typedef struct sw_archive sw_archive;

/* The open file, and `outer` if it lies in an archive itself, must outlast the result. Messages are only the cause. */
sw_status sw_archive_open(sw_file *file, sw_archive *outer, sw_archive **archive, sw_error *error);
void sw_archive_free(sw_archive *archive);

/* The next file, or NULL at the end. Only the end follows a failure. */
sw_status sw_archive_next(sw_archive *archive, sw_file **member, sw_error *error);
/* Lets the member that was returned last be opened. False if its first bytes show that it holds no log. */
bool sw_archive_extract(sw_archive *archive, sw_file *member);

#endif
