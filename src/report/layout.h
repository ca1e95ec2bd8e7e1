/*
 * The two dialects of base/template.h that people read: text for a terminal, and Markdown. Values are always escaped.
 *
 *     {{a|ms}}           a number, through count, counted:NOUN, bytes, ms, percent, change, amount or time;
 *                        an object with `before` and `after` gives "1.0 s → 2.5 s"
 *     {{a|before}}       that member of an object whose `unit` names the filter
 *     {{a|line}}         the first line of a text; in Markdown, {{a|block}} is a fenced block
 *     {{a|short}}        a text, cut to fit a cell
 *     {{@bold}}..{{/}}   a bold line on a terminal
 *     {{@wrap}}..{{/}}   an indented line that is wrapped to the terminal
 *     {{@lrr}}..{{/}}    lines of tab-separated cells under a heading, aligned left or right by the letters
 */
#ifndef SW_REPORT_LAYOUT_H
#define SW_REPORT_LAYOUT_H

#include "base/error.h"
#include "report/terminal.h"

/* A NULL style writes Markdown. */
sw_status sw_layout_fill(GString *out, const sw_style *style, const char *path, const char *document, sw_error *error);

#endif
