/* Findings that say how much time a change would win. docs/post-mortems.md names the evidence that they give. */
#ifndef SW_MODEL_CAUSE_H
#define SW_MODEL_CAUSE_H

#include "store/sql.h"

typedef struct {
    char *rule;
    int64_t finding;
    int64_t alone_ms;       /* what its fix wins if no other is made */
    int64_t wasted_task_ms; /* the work that the fix takes out of its stages */
    bool spreads;           /* the fix spreads its stages' work over every slot */
    GHashTable *stages;     /* a set of int64_t ids; empty where the time is lost on the driver */
} sw_cause;

/* An array of sw_cause, the largest first, without those that are waived. */
sw_status sw_causes_read(sw_store *store, int64_t run, GArray **causes, sw_error *error);

/*
 * Two fixes to one stage cannot both win its whole time. Lowers each cause's recoverable_ms to what it wins once the
 * larger ones are fixed, so that the savings never add up to more than the run. Does so for each run in affected_run.
 */
sw_status sw_causes_settle(sw_store *store, sw_error *error);

#endif
