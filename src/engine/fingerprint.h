/* What identifies a finding from one run of a job to the next. */
#ifndef SW_ENGINE_FINGERPRINT_H
#define SW_ENGINE_FINGERPRINT_H

#include "base/units.h"

/* A name without its dates, ids and temporary folders. Free it with g_free. */
char *sw_stable_name(const char *name);

/* All but the rule may be NULL. */
sw_figure sw_fingerprint(const char *rule, const char *workload, const char *target, const char *identity);

/* Splits "save at etl.py:41". Gives NULL if it names no file and line; else free the file with g_free. */
char *sw_call_site_file(const char *call_site, int *line);

#endif
