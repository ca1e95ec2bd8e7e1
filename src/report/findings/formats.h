/* The formats of a verdict, one file each, and the phrases that they share. To add one, list it in formats.c. */
#ifndef SW_REPORT_FINDINGS_FORMATS_H
#define SW_REPORT_FINDINGS_FORMATS_H

#include "base/error.h"
#include "base/json.h"
#include "base/json_tree.h"
#include "report/terminal.h"

#include <sparkwright/check.h>

sw_status sw_verdict_put(GString *out, const sw_style *style, const sw_verdict *verdict, const char *format,
                         sw_error *error);

typedef void sw_verdict_format(GString *out, const sw_style *style, const sw_verdict *verdict);
sw_verdict_format sw_verdict_put_text, sw_verdict_put_json, sw_verdict_put_sarif, sw_verdict_put_junit,
    sw_verdict_put_github, sw_verdict_put_gitlab, sw_verdict_put_markdown;

/* One finding as a compiler's diagnostic. */
void sw_finding_put_text(GString *out, const sw_style *style, const sw_finding *finding);

/* One finding as an item of an array. */
void sw_finding_put_json(sw_json *json, const sw_verdict *verdict, const sw_finding *finding);

/* The lines of that diagnostic below the first. Free them with g_free, like the rest. */
char *sw_finding_body(const sw_finding *finding);

/* "error[static-overwrite]", after "waived" or "known" if it is accepted. */
char *sw_finding_label(const sw_finding *finding);

/* The findings' fingerprints, numbered where several share one. Free them with g_strfreev. */
char **sw_verdict_unique_keys(const sw_verdict *verdict);

/* "orders_daily, query 0, save at etl.py:41, 2026-01-31 02:00 UTC" */
char *sw_finding_place(const sw_finding *finding);

/* "file-blowup in orders_daily, /data/orders: the log has no file metrics" */
char *sw_not_checked_line(const sw_not_checked *entry);

/* "1 error, 2 notes (1 waived) in 3 runs; 4 writes seen, 4 judged" */
char *sw_verdict_summary(const sw_verdict *verdict);

/* passed, failed or inconclusive */
const char *sw_verdict_outcome(const sw_verdict *verdict);

/* Whether a waiver or the baseline covers it. */
bool sw_finding_is_accepted(const sw_finding *finding);

sw_colour sw_severity_colour(sw_severity severity);

/* The words before a finding's saving. */
const char *sw_saving_qualifier(const sw_tree *evidence);

#endif
