/* One pass over a run's tasks gives what the report draws of them, in a size that does not depend on their number. */
#ifndef SW_REPORT_TASK_CHARTS_H
#define SW_REPORT_TASK_CHARTS_H

#include "report/document.h"

/* Adds the members `stages`, each with its histogram, `executors`, each with its load, and `activity`. */
sw_status sw_put_task_charts(sw_document *document, sw_error *error);

#endif
