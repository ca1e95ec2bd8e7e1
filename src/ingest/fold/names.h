/* Names that people know a run and its code by. */
#ifndef SW_INGEST_NAMES_H
#define SW_INGEST_NAMES_H

#include <glib.h>

/* What recurs: the vendor's job or notebook where the settings name one, else the name without its dates and ids. */
const char *sw_workload_name(const char *app_name, GHashTable *settings, GStringChunk *texts);

/* From a Databricks job id or notebook path, either of which may be NULL. */
const char *sw_databricks_workload(const char *job_id, const char *notebook, GStringChunk *texts);

/* "save at etl.py:41", from Spark's short form or else from its stack. NULL where both show only Spark's own code. */
const char *sw_call_site(const char *short_form, const char *stack, GStringChunk *texts);

#endif
