/* A plan's operators as rows. */
#ifndef SW_PLAN_OPERATORS_H
#define SW_PLAN_OPERATORS_H

#include "plan/metrics.h"

void sw_add_operators(sw_rows *rows, sw_metric_reader *metrics, int64_t execution_id, const sw_plan *plan);

int sw_plan_joins(const sw_plan *plan);

/* A hash of the operators' names and their tree, which two runs of one query share. */
int64_t sw_plan_structure(const sw_plan *plan);

#endif
