/* Appends text so that it stays text in each format. NULL appends nothing. */
#ifndef SW_REPORT_ESCAPE_H
#define SW_REPORT_ESCAPE_H

#include <glib.h>

/* One cell, which no spreadsheet takes for a formula. Append numbers directly. */
void sw_put_csv(GString *out, const char *text);

/* On one line, so also for a heading or a table's cell. Nothing in it becomes a link, a mention or HTML. */
void sw_put_markdown(GString *out, const char *text);

/* A fenced block. */
void sw_put_markdown_block(GString *out, const char *language, const char *text);

/* For an element's content or an attribute's value. */
void sw_put_xml(GString *out, const char *text);

#endif
