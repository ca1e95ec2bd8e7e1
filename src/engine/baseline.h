/* The findings that a team has accepted, and what each job used when it did; docs/ci.md describes the file. */
#ifndef SW_ENGINE_BASELINE_H
#define SW_ENGINE_BASELINE_H

#include "engine/config.h"

/* The key that every baseline file has, with the version of its format. */
#define SW_BASELINE_MARK "sparkwright_baseline"

/* A figure for each of sw_measures; NAN where the log gives none. */
typedef struct {
    double figures[SW_MEASURE_COUNT];
} sw_usage;

sw_usage sw_usage_of(const sw_checked_run *run);

typedef struct sw_baseline sw_baseline;

sw_status sw_baseline_read(const sw_yaml *document, sw_baseline **baseline, sw_error *error);

/* One without findings. A job that ran several times has its largest figures. */
sw_baseline *sw_baseline_of_runs(const sw_checked_run *runs, size_t count);

void sw_baseline_free(sw_baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_baseline, sw_baseline_free)

/* A finding that has become more severe is a new one. */
bool sw_baseline_covers(const sw_baseline *baseline, const sw_finding *finding);

/* NULL for a job that it does not know. With `or_only`, a baseline of one job stands for any. */
const sw_usage *sw_baseline_usage(const sw_baseline *baseline, const char *workload, bool or_only);

/* The file that accepts a verdict's findings, but for the waived ones. */
void sw_baseline_put(GString *out, const sw_verdict *verdict);

#endif
