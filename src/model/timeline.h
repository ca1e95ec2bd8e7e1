/* Splits a run's wall-clock time into parts that add up to it. Takes summaries only, never tasks. */
#ifndef SW_MODEL_TIMELINE_H
#define SW_MODEL_TIMELINE_H

#include "store/run_tables.h"

typedef struct sw_timeline sw_timeline;

sw_timeline *sw_timeline_new(void);
void sw_timeline_free(sw_timeline *timeline);

/* These take a run's finished rows, in any order. */
void sw_timeline_add_stage(sw_timeline *timeline, const sw_stage_row *stage);
void sw_timeline_add_job(sw_timeline *timeline, const sw_job_row *job);
/* For an outermost query. `written_at` is when the last stage that wrote rows for it ended, or SW_UNKNOWN. */
void sw_timeline_add_query(sw_timeline *timeline, const sw_execution_row *query, int64_t written_at);
void sw_timeline_add_executor(sw_timeline *timeline, const sw_executor_row *executor);

/* Adds the rows of the tables timeline, stage_time and pause. */
void sw_timeline_finish(sw_timeline *timeline, const sw_run_row *run, GHashTable *settings, sw_rows *rows);

#endif
