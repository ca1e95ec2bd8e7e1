/* Turns an operator's metrics into its headline figures and its JSON column. */
#ifndef SW_PLAN_METRICS_H
#define SW_PLAN_METRICS_H

#include "plan/facts.h"

/* One for each run. Its plans repeat the same few dozen metrics, so what a name means is worked out once. */
typedef struct sw_metric_reader sw_metric_reader;

sw_metric_reader *sw_metric_reader_new(sw_redactor *redactor);
void sw_metric_reader_free(sw_metric_reader *reader);

/* Sets rows, bytes, time_ms, stage_id and metrics, whose text lasts until the next call. */
void sw_read_metrics(sw_metric_reader *reader, const sw_plan_node *node, sw_operator_row *row);

#endif
