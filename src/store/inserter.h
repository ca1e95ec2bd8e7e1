/* Inserts batches of rows, with statements made from the tables' descriptors. */
#ifndef SW_STORE_INSERTER_H
#define SW_STORE_INSERTER_H

#include "store/sql.h"

typedef struct sw_inserter sw_inserter;

/* Where a run's rows go, over all its batches. */
typedef struct {
    int64_t run;      /* run.id */
    int64_t sequence; /* rows so far in the table that is keyed by a count */
} sw_run_key;

/* A store has one at a time. */
sw_inserter *sw_inserter_new(sw_store *store);
void sw_inserter_free(sw_inserter *inserter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_inserter, sw_inserter_free)

sw_status sw_insert_batch(sw_inserter *inserter, const sw_batch *batch, sw_run_key *key, sw_error *error);

#endif
