#include "report/calendar.h"

#include <string.h>

#define WEEK_MS (7 * 24 * 3600 * INT64_C(1000))
#define YEAR_9000 INT64_C(221845392000000)

static int64_t first_moment(const GDate *day, GTimeZone *zone)
{
    g_autoptr(GDateTime) start =
        g_date_time_new(zone, g_date_get_year(day), g_date_get_month(day), g_date_get_day(day), 0, 0, 0);
    return g_date_time_to_unix(start) * 1000;
}

static sw_period week_around(GDate day, int weeks_later, GTimeZone *zone)
{
    g_date_set_julian(&day, g_date_get_julian(&day) - (g_date_get_weekday(&day) - G_DATE_MONDAY) + 7 * weeks_later);
    sw_period period = {.started_at = first_moment(&day, zone)};
    g_date_add_days(&day, 3); /* a week is of its Thursday's year */
    g_snprintf(period.week.text, sizeof period.week.text, "%04d-W%02u", g_date_get_year(&day),
               g_date_get_iso8601_week_of_year(&day));
    g_date_add_days(&day, 4);
    period.ended_at = first_moment(&day, zone);
    return period;
}

static GDate date_of(int year, int month, int day)
{
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, (GDateDay)day, (GDateMonth)month, (GDateYear)year);
    return date;
}

sw_period sw_week_of(int64_t time_ms, int weeks_later, GTimeZone *zone)
{
    g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(CLAMP(time_ms, 0, YEAR_9000) / 1000);
    g_autoptr(GDateTime) local = g_date_time_to_timezone(utc, zone);
    int year = 0, month = 0, day = 0;
    g_date_time_get_ymd(local, &year, &month, &day);
    return week_around(date_of(year, month, day), weeks_later, zone);
}

sw_period sw_period_before(const sw_period *period, GTimeZone *zone)
{
    if (*period->week.text)
        return sw_week_of(period->started_at, -1, zone);
    return (sw_period){.started_at = 2 * period->started_at - period->ended_at, .ended_at = period->started_at};
}

static sw_status parse_week(const char *text, GTimeZone *zone, sw_period *period, sw_error *error)
{
    g_auto(GStrv) parts = g_regex_split_simple("^(19[7-9]\\d|2\\d\\d\\d)-?[Ww](\\d\\d?)$", text, G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 3)
        return sw_fail(error, SW_ERROR_USAGE, "\"%s\" is not an ISO week, such as 2026-W05", text);
    int year = (int)g_ascii_strtoll(parts[1], NULL, 10), number = (int)g_ascii_strtoll(parts[2], NULL, 10);
    *period = week_around(date_of(year, 1, 4), number - 1, zone);
    if (!g_str_has_prefix(period->week.text, parts[1]))
        return sw_fail(error, SW_ERROR_USAGE, "%d has no week %d", year, number);
    return SW_OK;
}

static sw_status parse_edge(const char *text, GTimeZone *zone, int64_t *time_ms, sw_error *error)
{
    if (text && !sw_parse_time(text, zone, time_ms))
        return sw_fail(error, SW_ERROR_USAGE, "\"%s\" is not a time, such as 2026-01-31, 2026-01-31T02:00 or 7d", text);
    return SW_OK;
}

sw_status sw_period_choose(const sw_weekly_options *options, GTimeZone *zone, sw_period *period, sw_error *error)
{
    int64_t now = g_get_real_time() / 1000;
    if (options->week && (options->since || options->until))
        return sw_fail(error, SW_ERROR_USAGE, "give a week or its own start and end, not both");
    if (options->week)
        return parse_week(options->week, zone, period, error);
    if (!options->since && !options->until) {
        *period = sw_week_of(now, -1, zone);
        return SW_OK;
    }
    *period = (sw_period){.ended_at = now};
    SW_TRY(parse_edge(options->until, zone, &period->ended_at, error));
    sw_period last = sw_week_of(period->ended_at - 1, 0, zone);
    period->started_at = last.ended_at == period->ended_at ? last.started_at : period->ended_at - WEEK_MS;
    SW_TRY(parse_edge(options->since, zone, &period->started_at, error));
    if (period->started_at >= period->ended_at)
        return sw_fail(error, SW_ERROR_USAGE, "the period starts at %s, which is not before its end at %s",
                       sw_format_time(period->started_at, zone).text, sw_format_time(period->ended_at, zone).text);
    if (period->started_at == last.started_at && period->ended_at == last.ended_at)
        *period = last;
    return SW_OK;
}
