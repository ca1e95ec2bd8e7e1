/* A post-mortem for the terminal. */
#ifndef SW_REPORT_EXPLAIN_TEXT_H
#define SW_REPORT_EXPLAIN_TEXT_H

#include "report/terminal.h"

/* `json` is from sw_explain. Without `full`, long lists and the stack frames of Spark itself are folded. */
void sw_explain_put(GString *out, const sw_style *style, const char *json, bool full);

#endif
