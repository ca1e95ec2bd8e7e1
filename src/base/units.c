#include "base/units.h"

#include "base/names.h"
#include "base/unknown.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define KIB 1024.0
#define SECOND 1000.0
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

static sw_figure figure(const char *format, ...) G_GNUC_PRINTF(1, 2);
static sw_figure figure(const char *format, ...)
{
    sw_figure result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

/* One decimal below ten, unless it is 0. */
static sw_figure rounded(double value, const char *unit)
{
    long long tenths = llround(value * 10);
    if (tenths < 100 && tenths % 10 != 0)
        return figure("%lld.%lld%s", tenths / 10, tenths % 10, unit);
    return figure("%s%s", sw_format_count(llround(value)).text, unit);
}

sw_figure sw_format_count(int64_t count)
{
    if (count == SW_UNKNOWN)
        return figure("?");
    sw_figure digits = figure("%" PRId64, count);
    sw_figure result = {{0}};
    size_t length = strlen(digits.text);
    char *end = result.text;
    for (size_t i = 0; i < length; i++) {
        if (i > 0 && digits.text[i - 1] != '-' && (length - i) % 3 == 0)
            *end++ = ',';
        *end++ = digits.text[i];
    }
    return result;
}

sw_figure sw_format_counted(int64_t count, const char *one, const char *many)
{
    return figure("%s %s%s", sw_format_count(count).text, count == 1 || !many ? one : many,
                  count == 1 || many ? "" : "s");
}

sw_figure sw_format_bytes(int64_t bytes)
{
    static const char *const units[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB"};
    if (bytes == SW_UNKNOWN)
        return figure("?");
    double value = fabs((double)bytes);
    size_t unit = 0;
    for (; value >= KIB - 0.5 && unit + 1 < G_N_ELEMENTS(units); unit++)
        value /= KIB;
    return figure("%s%s", bytes < 0 ? "-" : "", rounded(value, units[unit]).text);
}

sw_figure sw_format_duration(int64_t ms)
{
    if (ms == SW_UNKNOWN)
        return figure("?");
    const char *sign = ms < 0 ? "-" : "";
    double time = fabs((double)ms);
    if (time < SECOND)
        return figure("%" PRId64 " ms", ms);
    if (time < MINUTE - SECOND / 2)
        return figure("%s%s", sign, rounded(time / SECOND, " s").text);
    bool hours = time >= HOUR - SECOND / 2;
    long long parts = llround(time / (hours ? MINUTE : SECOND));
    sw_figure whole = figure("%s%s %s", sign, sw_format_count(parts / 60).text, hours ? "h" : "min");
    return parts % 60 == 0 ? whole : figure("%s %lld %s", whole.text, parts % 60, hours ? "min" : "s");
}

sw_figure sw_format_percent(double share)
{
    if (!(fabs(share) < 1e12))
        return figure("?");
    return figure("%s%s", share <= -0.0005 ? "-" : "", rounded(fabs(share) * 100, "%").text);
}

static GDateTime *date_of(int64_t time_ms)
{
    return time_ms == SW_UNKNOWN ? NULL : g_date_time_new_from_unix_utc(time_ms / 1000);
}

sw_figure sw_format_time(int64_t time_ms, GTimeZone *zone)
{
    g_autoptr(GDateTime) utc = date_of(time_ms);
    g_autoptr(GDateTime) local = utc && zone ? g_date_time_to_timezone(utc, zone) : NULL;
    GDateTime *date = local ? local : utc;
    if (!date)
        return figure("?");
    return figure("%04d-%02d-%02d %02d:%02d %s", g_date_time_get_year(date), g_date_time_get_month(date),
                  g_date_time_get_day_of_month(date), g_date_time_get_hour(date), g_date_time_get_minute(date),
                  g_date_time_get_timezone_abbreviation(date));
}

sw_figure sw_format_timestamp(int64_t time_ms)
{
    g_autoptr(GDateTime) date = time_ms < 0 ? NULL : date_of(time_ms);
    if (!date)
        return figure("?");
    return figure("%04d-%02d-%02dT%02d:%02d:%02d.%03dZ", g_date_time_get_year(date), g_date_time_get_month(date),
                  g_date_time_get_day_of_month(date), g_date_time_get_hour(date), g_date_time_get_minute(date),
                  g_date_time_get_second(date), (int)(time_ms % 1000));
}

static const struct {
    sw_unit_kind kind;
    double factor;
    const char *names[6];
} units[] = {
    {SW_UNIT_SIZE, 1, {"B", "byte", "bytes"}},
    {SW_UNIT_SIZE, KIB, {"KiB", "KB", "Ki", "K"}},
    {SW_UNIT_SIZE, 0x1p20, {"MiB", "MB", "Mi", "M"}},
    {SW_UNIT_SIZE, 0x1p30, {"GiB", "GB", "Gi", "G"}},
    {SW_UNIT_SIZE, 0x1p40, {"TiB", "TB", "Ti", "T"}},
    {SW_UNIT_SIZE, 0x1p50, {"PiB", "PB", "Pi", "P"}},
    {SW_UNIT_DURATION, 1, {"ms", "millisecond", "milliseconds"}},
    {SW_UNIT_DURATION, SECOND, {"s", "sec", "secs", "second", "seconds"}},
    {SW_UNIT_DURATION, MINUTE, {"min", "m", "mins", "minute", "minutes"}},
    {SW_UNIT_DURATION, HOUR, {"h", "hr", "hrs", "hour", "hours"}},
    {SW_UNIT_DURATION, DAY, {"d", "day", "days"}},
    {SW_UNIT_DURATION, 7 * DAY, {"w", "week", "weeks"}},
    {SW_UNIT_DURATION, 0.001, {"us"}},
    {SW_UNIT_SHARE, 0.01, {"%"}},
};

/* 0 for a unit that this kind does not have. */
static double factor_of(const char *unit, sw_unit_kind kind)
{
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        for (const char *const *name = units[i].names; units[i].kind == kind && *name; name++)
            if (g_ascii_strcasecmp(*name, unit) == 0)
                return units[i].factor;
    return 0;
}

static const char *skip_spaces(const char *text)
{
    while (g_ascii_isspace(*text) || g_str_has_prefix(text, "\u00a0"))
        text += g_ascii_isspace(*text) ? 1 : strlen("\u00a0");
    return text;
}

/* Digits, with separators only between groups of three, so that "1,5" is never taken for 15. */
static const char *read_number(const char *text, double *number)
{
    static const char digits[] = "0123456789";
    if (!g_ascii_isdigit(text[*text == '.']))
        return NULL;
    bool grouped = *text != '0';
    for (*number = 0; g_ascii_isdigit(*text); text++) {
        *number = *number * 10 + (*text - '0');
        if (grouped && (text[1] == ',' || text[1] == '_') && strspn(text + 2, digits) == 3)
            text++;
    }
    if (*text != '.')
        return text;
    size_t length = 1 + strspn(text + 1, digits);
    g_autofree char *fraction = g_strndup(text, length);
    *number += g_ascii_strtod(fraction, NULL);
    return text + length;
}

static const char *read_unit(const char *text, sw_figure *unit)
{
    size_t length = 0;
    while (g_ascii_isalpha(text[length]) || text[length] == '%')
        length++;
    *unit = figure("%.*s", (int)MIN(length, 40), text);
    return text + length;
}

/* On failure `unit` is the last one that was read. */
static bool parse(const char *text, sw_unit_kind kind, const char *bare_unit, double *value, sw_figure *unit)
{
    *value = 0;
    text = skip_spaces(text);
    for (int term = 0; term == 0 || *text; term++) {
        double number = 0;
        if ((term > 0 && kind != SW_UNIT_DURATION) || !(text = read_number(text, &number)))
            return false;
        text = skip_spaces(read_unit(skip_spaces(text), unit));
        double factor = factor_of(*unit->text || !bare_unit ? unit->text : bare_unit, kind);
        if (!*unit->text && (term > 0 || *text))
            return false;
        if (!*unit->text && (kind == SW_UNIT_NUMBER || number == 0))
            factor = 1;
        if (factor == 0)
            return false;
        *value += number * factor;
    }
    return *value < 0x1p62;
}

bool sw_parse_quantity(const char *text, sw_unit_kind kind, const char *bare_unit, double *value)
{
    sw_figure unit;
    return parse(text, kind, bare_unit, value, &unit);
}

char *sw_quantity_fault(const char *text, sw_unit_kind kind)
{
    static const char *const wanted[] = {
        [SW_UNIT_NUMBER] = "a number, such as 1000 or 1.5",
        [SW_UNIT_SIZE] = "a size with its unit, such as 500 MiB",
        [SW_UNIT_DURATION] = "a time with its unit, such as 30 min",
        [SW_UNIT_SHARE] = "a share, such as 20%",
    };
    sw_figure unit = {{0}};
    double value = 0;
    parse(text, kind, NULL, &value, &unit);
    if (kind == SW_UNIT_NUMBER || !*unit.text || factor_of(unit.text, kind) != 0)
        return g_strdup_printf("\"%s\" is not %s", text, wanted[kind]);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        for (const char *const *name = units[i].names; units[i].kind == kind && *name; name++)
            g_ptr_array_add(names, (char *)*name);
    g_ptr_array_add(names, NULL);
    return sw_unknown_name("unit", unit.text, (const char *const *)names->pdata);
}

bool sw_parse_time(const char *text, GTimeZone *zone, int64_t *time_ms)
{
    double ago = 0;
    if (sw_parse_quantity(text, SW_UNIT_DURATION, NULL, &ago)) {
        *time_ms = g_get_real_time() / 1000 - (int64_t)ago;
        return true;
    }
    g_autofree char *trimmed = g_strstrip(g_ascii_strup(text, -1));
    g_autoptr(GString) full = g_string_new(trimmed);
    g_string_replace(full, " UTC", "Z", 1);
    const size_t date = strlen("2026-01-31");
    const size_t minute = strlen("2026-01-31 02:00");
    if (full->len == date)
        g_string_append(full, "T00:00");
    if (full->len >= minute && full->str[minute] != ':' && full->str[minute - 3] == ':')
        g_string_insert(full, (gssize)minute, ":00");
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(full->str, zone ? zone : utc);
    if (time)
        *time_ms = g_date_time_to_unix(time) * 1000 + g_date_time_get_microsecond(time) / 1000;
    return time != NULL;
}
