/* What the names that Spark, Databricks, Hadoop and macOS give to files say about them. Each takes a whole path. */
#ifndef SW_SOURCE_NAMES_H
#define SW_SOURCE_NAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `events_NUMBER_ID`, with the suffixes of codecs and of compaction. */
typedef struct {
    int64_t number;
    const char *id;
    size_t id_length;
    bool is_compacted;
} sw_rolled_name;

const char *sw_base_name(const char *path);
bool sw_name_parse_rolled(const char *path, sw_rolled_name *rolled);
/* `eventlog`, the part that Databricks is writing. */
bool sw_name_is_databricks_current(const char *path);
/* `eventlog-2026-01-31--02-00.gz`, a part that another follows. */
bool sw_name_is_databricks_dated(const char *path);
/* Only an event log would be called so. */
bool sw_name_promises_log(const char *path);
bool sw_name_is_rolled_folder(const char *path);
/* Checksums, status markers and resource forks, which lie beside logs and are named after them. */
bool sw_name_is_clutter(const char *path);

#endif
