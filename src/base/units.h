/* Counts, sizes and times, as people write and read them. The locale plays no part. */
#ifndef SW_BASE_UNITS_H
#define SW_BASE_UNITS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Returned by value, so there is nothing to free: `printf("%s", sw_format_bytes(n).text)`. Lasts for that statement. */
typedef struct {
    char text[80];
} sw_figure;

/* SW_UNKNOWN gives "?". */
sw_figure sw_format_count(int64_t count);                                      /* 6,000 */
sw_figure sw_format_counted(int64_t count, const char *one, const char *many); /* 1 row; a NULL `many` adds an s */
sw_figure sw_format_bytes(int64_t bytes);                                      /* 1.5 GiB */
sw_figure sw_format_duration(int64_t ms);                                      /* 4 min 12 s */
sw_figure sw_format_percent(double share);                                     /* 42% */
sw_figure sw_format_time(int64_t time_ms, GTimeZone *zone);                    /* 2026-01-31 02:00 UTC; NULL is UTC */
sw_figure sw_format_timestamp(int64_t time_ms);                                /* 2026-01-31T02:00:00.000Z */

typedef enum {
    SW_UNIT_NUMBER,   /* 6000, 6,000, 1.5 */
    SW_UNIT_SIZE,     /* in bytes: 10m, 1.5 GiB, 2 GB. All are powers of 1,024, as in Spark. */
    SW_UNIT_DURATION, /* in milliseconds: 90s, 1 h 30 min, 2 days */
    SW_UNIT_SHARE,    /* 10% is 0.1 */
} sw_unit_kind;

/* `bare_unit` is that of a number without one; NULL refuses any but 0. Nothing negative is accepted. */
bool sw_parse_quantity(const char *text, sw_unit_kind kind, const char *bare_unit, double *value);

/* Says why sw_parse_quantity refused the text, with the nearest unit. Free it with g_free. */
char *sw_quantity_fault(const char *text, sw_unit_kind kind);

/* A date, a date and time (ISO 8601, or with a space), or a time ago such as "7d". A NULL zone is UTC. */
bool sw_parse_time(const char *text, GTimeZone *zone, int64_t *time_ms);

#endif
