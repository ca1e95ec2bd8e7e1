/* Turns a report's document into what people read, with the files of its folder in reports/. */
#ifndef SW_REPORT_PAGE_H
#define SW_REPORT_PAGE_H

#include "base/error.h"

/* `folder` is such as "reports/run/", and `format` is html, markdown or json. Free the text with g_free. */
sw_status sw_page_render(const char *folder, const char *document, const char *format, char **text, sw_error *error);

#endif
