/* What kind of session a run was, which decides whether a pause in it is the driver's work or idleness. */
#ifndef SW_MODEL_SESSION_H
#define SW_MODEL_SESSION_H

#include "store/run_tables.h"

/* Of two signs, the later kind wins. */
typedef enum {
    SW_SESSION_BATCH,
    SW_SESSION_INTERACTIVE,
    SW_SESSION_STREAMING,
} sw_session;

/* The job's id, if a Databricks cluster has the name of one that was made for a run of it; else NULL. Free it. */
char *sw_job_id_of_cluster(const char *cluster);

sw_session sw_session_of_job(const sw_job_row *job);

/* `by_jobs` is the latest kind that any of the run's jobs gave. */
sw_session sw_session_of_run(const sw_run_row *run, GHashTable *settings, sw_session by_jobs);

/* As the store and JSON spell it. */
const char *sw_session_name(sw_session session);

#endif
