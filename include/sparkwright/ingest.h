#ifndef SPARKWRIGHT_INGEST_H
#define SPARKWRIGHT_INGEST_H

#include <sparkwright/store.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int64_t logs;        /* finished so far */
    int64_t bytes_read;  /* as stored, so before decoding */
    int64_t bytes_found; /* in the logs found so far */
    int64_t bytes_decoded;
} sw_ingest_progress;

/* All zero is the default. Callbacks run on the thread that called sw_ingest. */
typedef struct {
    int threads;    /* 0 for one on each core */
    bool yajl_only; /* switches the shape cache off; the store comes out the same */
    /* Unless `shards` is 0, reads only one share of the logs, numbered from 0. The shares hold every log once. */
    unsigned shard, shards;
    /* Called about ten times a second. Returning false stops the ingest, which keeps only whole runs. */
    bool (*on_progress)(const sw_ingest_progress *progress, void *context);
    /* Something was skipped or is missing. The message names the file, the line and the cause. */
    void (*on_problem)(const char *message, void *context);
    void *context;
} sw_ingest_options;

typedef struct {
    int64_t logs_read;
    int64_t logs_unchanged;  /* skipped unread, because the store holds them as they are */
    int64_t logs_unreadable; /* locations and files that gave no run */
    int64_t runs_stored;     /* new, or more complete than the stored copy */
    int64_t runs_incomplete; /* damaged or cut off, among run_ids */
    char **run_ids;          /* of every run in the logs named, stored now or before: sorted, and ended by NULL */
    size_t run_count;
} sw_ingest_summary;

/*
 * Stores the runs found at `locations`: files, folders, archives, URLs or "-". A bad log is reported through on_problem
 * and counted; the call fails only if the store does, or on cancellation. Finding no log leaves run_count at 0.
 * Clear the summary afterwards in either case.
 */
sw_status sw_ingest(sw_store *store, const char *const *locations, size_t location_count,
                    const sw_ingest_options *options, sw_ingest_summary *summary, sw_error *error);
void sw_ingest_summary_clear(sw_ingest_summary *summary);

#endif
