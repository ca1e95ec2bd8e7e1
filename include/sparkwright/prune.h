#ifndef SPARKWRIGHT_PRUNE_H
#define SPARKWRIGHT_PRUNE_H

#include <sparkwright/store.h>
#include <stdint.h>

typedef struct {
    int64_t runs;
    int64_t tasks;
} sw_prune_summary;

/*
 * Drops the task rows of the runs that ended before a time, in milliseconds since 1970. Summaries, plans, the write
 * ledger and findings stay. Later runs reuse the room.
 */
sw_status sw_prune(sw_store *store, int64_t before, sw_prune_summary *summary, sw_error *error);

/* Gives a store's unused room back to the file system, by writing the store anew. Other writers wait for it. */
sw_status sw_shrink(sw_store *store, sw_error *error);

#endif
