/*
 * libarchive, loaded when an archive is met. Linked, it would bring libxml2, ICU and seven more libraries to every
 * start: 2 to 3 ms of the 20 that checking a small log may take.
 */
#ifndef SW_SOURCE_LIBARCHIVE_H
#define SW_SOURCE_LIBARCHIVE_H

#include "base/error.h"

#include <archive.h>
#include <archive_entry.h>

/* clang-format off */
#define SW_LIBARCHIVE_FUNCTIONS(X) \
    X(read_new) X(read_open) X(read_next_header) X(read_data_block) X(read_header_position) X(read_free) \
    X(read_support_filter_bzip2) X(read_support_filter_lz4) X(read_support_filter_xz) \
    X(read_support_format_raw) X(read_support_format_tar) X(read_support_format_zip_streamable) \
    X(entry_filetype) X(entry_hardlink) X(entry_pathname) X(error_string) X(filter_bytes) X(format)
/* clang-format on */

/* Each member is the function whose name is `archive_` and the member's. */
typedef struct {
#define SW_MEMBER(name) __typeof__(archive_##name) *name;
    SW_LIBARCHIVE_FUNCTIONS(SW_MEMBER)
#undef SW_MEMBER
} sw_libarchive;

/* The library stays loaded. */
sw_status sw_libarchive_load(sw_libarchive *library, sw_error *error);

#endif
