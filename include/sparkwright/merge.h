#ifndef SPARKWRIGHT_MERGE_H
#define SPARKWRIGHT_MERGE_H

#include <sparkwright/store.h>
#include <stdint.h>

typedef struct {
    int64_t runs_seen;
    int64_t runs_stored; /* new, or more complete than the stored copy */
} sw_merge_summary;

/*
 * Copies the runs of the store at `path`, which is only read, and adds to the summary. Stores merged in any order, and
 * any number of times, give what one ingest of their logs would. A merge that fails or is killed leaves only whole
 * runs. Findings are not copied: call sw_judge afterwards.
 */
sw_status sw_merge(sw_store *store, const char *path, sw_merge_summary *summary, sw_error *error);

#endif
