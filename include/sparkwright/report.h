#ifndef SPARKWRIGHT_REPORT_H
#define SPARKWRIGHT_REPORT_H

#include <sparkwright/check.h>

/* Each call reads a store that has been judged. The caller frees the text with free(). */

/*
 * The final plan of a query as JSON, with its operators as flat nodes; see docs/reports.md. SW_NONE picks the query
 * whose tasks took longest.
 */
sw_status sw_query_plan(sw_store *store, const char *run_id, int64_t execution_id, char **json, sw_error *error);

/* The report on one run, as html, markdown or json. */
sw_status sw_run_report(sw_store *store, const sw_config *config, const char *run_id, const char *format, char **text,
                        sw_error *error);

/* All zero is the last full week in the time zone of the settings. */
typedef struct {
    const char *week;      /* an ISO week: 2026-W05 */
    const char *since;     /* instead of a week: a date, a date and time, or a time ago such as 14d */
    const char *until;     /* not included; by default now */
    const char *time_zone; /* Europe/Berlin or +02:00 */
    const char *price;     /* of one core-hour, in place of that in the settings */
    const char *table;     /* the part that csv holds; by default workloads */
} sw_weekly_options;

/* The report on a period, as html, markdown, json or csv. A period without runs fails, naming the weeks with some. */
sw_status sw_weekly_report(sw_store *store, const sw_config *config, const sw_weekly_options *options,
                           const char *format, char **text, sw_error *error);

#endif
