#ifndef SPARKWRIGHT_COMPARE_H
#define SPARKWRIGHT_COMPARE_H

#include <sparkwright/store.h>

/*
 * What changed between two runs of a judged store, as one JSON document which docs/reports.md describes.
 * A `limit` above 0 keeps only that many of each kind of change, the largest. The caller frees it with free().
 */
sw_status sw_compare(sw_store *store, const char *before_run_id, const char *after_run_id, int limit, char **json,
                     sw_error *error);

#endif
