/* What a run would have taken on other executors, or without its causes. */
#ifndef SW_MODEL_WHAT_IF_H
#define SW_MODEL_WHAT_IF_H

#include "model/cause.h"
#include "model/simulation.h"

typedef struct {
    int64_t count; /* executors, or cores where the run had no cluster */
    int64_t cores;
    bool current;
    sw_outcome outcome;
} sw_size_outcome;

typedef struct {
    const char *rule; /* the cause's own */
    sw_outcome outcome;
} sw_cause_outcome;

enum {
    SW_MOST_SIZES = 7,
    SW_MOST_CAUSES = 5,
};

typedef struct {
    sw_outcome as_it_was;
    sw_size_outcome sizes[SW_MOST_SIZES];
    size_t size_count;
    sw_cause_outcome without[SW_MOST_CAUSES]; /* each of the first causes alone */
    size_t cause_count;
    sw_outcome without_all;
} sw_what_if;

/* The workload must have a stage. `causes` holds sw_cause. */
sw_what_if sw_what_if_ask(const sw_workload *workload, bool is_local, const GArray *causes);

#endif
