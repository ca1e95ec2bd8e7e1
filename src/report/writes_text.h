#ifndef SW_REPORT_WRITES_TEXT_H
#define SW_REPORT_WRITES_TEXT_H

#include "report/terminal.h"

/* Lays out the document of sw_writes. Unless `all` is set, long lists are cut short. */
void sw_writes_put_text(GString *out, const sw_style *style, const char *document, bool all);

#endif
