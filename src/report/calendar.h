/* Periods and ISO weeks in a time zone. A week runs from Monday's first moment to the next, so not always 168 hours. */
#ifndef SW_REPORT_CALENDAR_H
#define SW_REPORT_CALENDAR_H

#include "base/error.h"
#include "base/units.h"

#include <sparkwright/report.h>

typedef struct {
    int64_t started_at, ended_at; /* the end is not included */
    sw_figure week;               /* 2026-W05; empty if it is no week */
} sw_period;

/* The week that holds a moment, moved on by a number of weeks. */
sw_period sw_week_of(int64_t time_ms, int weeks_later, GTimeZone *zone);

/* The week before a week; before any other period, one as long. */
sw_period sw_period_before(const sw_period *period, GTimeZone *zone);

sw_status sw_period_choose(const sw_weekly_options *options, GTimeZone *zone, sw_period *period, sw_error *error);

#endif
