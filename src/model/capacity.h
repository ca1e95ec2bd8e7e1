/* How many tasks a run's executors could hold at each moment. */
#ifndef SW_MODEL_CAPACITY_H
#define SW_MODEL_CAPACITY_H

#include "store/sql.h"

/* Work that is spread as evenly as a user can spread it still ends in a ragged last wave. */
#define SW_IMBALANCE 1.1

typedef struct {
    int64_t at;
    int64_t slots; /* gained, or lost if negative */
} sw_capacity_change;

typedef struct {
    GArray *changes; /* of sw_capacity_change, in order of time; empty if the log names no executor's cores */
    int64_t slots_per_executor;
    int64_t cores_per_slot;
    int64_t peak_slots;
} sw_capacity;

typedef struct {
    int64_t added_at, removed_at, cores;
} sw_capacity_executor;

/*
 * `executors` holds sw_capacity_executor; one whose arrival is not in the log counts from `started_at`.
 * `task_cpus` is the setting spark.task.cpus, or NULL.
 */
sw_capacity sw_capacity_of(const GArray *executors, const char *task_cpus, int64_t started_at);

/* The same for a stored run. Clear the capacity in either case. */
sw_status sw_capacity_read(sw_store *store, int64_t run, int64_t started_at, sw_capacity *capacity, sw_error *error);
void sw_capacity_clear(sw_capacity *capacity);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sw_capacity, sw_capacity_clear)

/* Brings a time or a duration from a log into a range where sums cannot overflow. An unknown one gives `fallback`. */
static inline int64_t sw_time_or(int64_t milliseconds, int64_t fallback)
{
    const int64_t year_2500 = INT64_C(16725225600000);
    return milliseconds == SW_UNKNOWN ? fallback : CLAMP(milliseconds, 0, year_2500);
}

static inline int sw_order(int64_t left, int64_t right)
{
    return (left > right) - (left < right);
}

#endif
