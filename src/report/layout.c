#include "report/layout.h"

#include "base/template.h"
#include "base/units.h"
#include "report/escape.h"

#include <math.h>
#include <string.h>

enum {
    SHORT_TEXT = 50
};

static sw_figure format_amount(double number)
{
    sw_figure figure = sw_format_count(llround(number));
    if (number != 0 && fabs(number) < 100)
        g_ascii_formatd(figure.text, sizeof figure.text, "%.2f", number);
    return figure;
}

static sw_figure format_change(double share)
{
    int64_t points = llround(MIN(fabs(share), 1e12) * 100);
    sw_figure figure = {""};
    if (points)
        g_snprintf(figure.text, sizeof figure.text, "%c%s%%", share > 0 ? '+' : '-', sw_format_count(points).text);
    return figure;
}

static sw_figure format_number(const sw_tree *value, const char *filter)
{
    double number = CLAMP(value->u.number.d, -0x1p62, 0x1p62);
    int64_t whole = llround(number);
    if (g_str_has_prefix(filter, "counted:"))
        return sw_format_counted(whole, filter + strlen("counted:"), NULL);
    if (g_str_equal(filter, "count"))
        return sw_format_count(whole);
    if (g_str_equal(filter, "bytes"))
        return sw_format_bytes(whole);
    if (g_str_equal(filter, "ms"))
        return sw_format_duration(whole);
    if (g_str_equal(filter, "percent"))
        return sw_format_percent(number);
    if (g_str_equal(filter, "change"))
        return format_change(number);
    if (g_str_equal(filter, "amount"))
        return format_amount(number);
    if (g_str_equal(filter, "time"))
        return sw_format_time(whole, NULL);
    sw_figure plain;
    g_strlcpy(plain.text, value->u.number.r, sizeof plain.text);
    return plain;
}

static void put_pair(GString *out, const sw_tree *pair, const char *filter)
{
    const sw_tree *sides[] = {sw_tree_member(pair, "before"), sw_tree_member(pair, "after")};
    sw_figure figures[2] = {{"none"}, {"none"}};
    for (int i = 0; i < 2; i++)
        if (YAJL_IS_NUMBER(sides[i]))
            figures[i] = format_number(sides[i], filter);
    /* A missing id is worth showing; that its figures are missing too is not. */
    bool both = YAJL_IS_NUMBER(sides[0]) && YAJL_IS_NUMBER(sides[1]);
    if ((both || !*filter) && !g_str_equal(figures[0].text, figures[1].text))
        g_string_append_printf(out, "%s → %s", figures[0].text, figures[1].text);
    else if (YAJL_IS_NUMBER(sides[0]) || YAJL_IS_NUMBER(sides[1]))
        g_string_append(out, figures[YAJL_IS_NUMBER(sides[1])].text);
}

static void put_object(const sw_slot *slot, const sw_tree *object)
{
    const char *unit = sw_tree_text(object, "unit");
    const sw_tree *member = sw_tree_member(object, slot->filter);
    if (!unit)
        put_pair(slot->out, object, slot->filter);
    else if (YAJL_IS_NUMBER(member))
        sw_put(slot->out, format_number(member, unit).text);
}

static void put_value(const sw_slot *slot, const sw_tree *value)
{
    if (YAJL_IS_OBJECT(value))
        put_object(slot, value);
    if (YAJL_IS_NUMBER(value))
        sw_put(slot->out, format_number(value, slot->filter).text);
    if (!YAJL_IS_STRING(value))
        return;
    const char *whole = value->u.string;
    g_autofree char *lines = g_strndup(whole, strcspn(whole, g_str_equal(slot->filter, "line") ? "\n" : ""));
    g_autofree char *text = sw_shortened(lines, g_str_equal(slot->filter, "short") ? SHORT_TEXT : G_MAXLONG);
    if (slot->context) {
        sw_put(slot->out, text);
    } else if (g_str_equal(slot->filter, "block")) {
        sw_put_markdown_block(slot->out, "", text);
        g_string_truncate(slot->out, slot->out->len - 1);
    } else {
        sw_put_markdown(slot->out, text);
    }
}

static void put_grid(GString *out, const sw_style *style, const char *alignments, const char *lines)
{
    g_autoptr(sw_grid) grid = sw_grid_new(alignments);
    g_autofree char *copy = g_strdup(lines);
    for (char *rows = copy; rows && *rows;) {
        sw_colour colour = rows == copy ? SW_DIM : SW_PLAIN;
        char *cells = strsep(&rows, "\n");
        for (const char *column = alignments; *column; column++)
            sw_grid_cell(grid, colour, cells ? strsep(&cells, "\t") : "");
    }
    sw_grid_put(out, style, 2, grid);
}

static void put_filled(const sw_slot *slot, const char *text)
{
    if (g_str_equal(slot->filter, "bold")) {
        sw_put_coloured(slot->out, slot->context, SW_BOLD, text);
    } else if (g_str_equal(slot->filter, "wrap")) {
        sw_put_block(g_string_append(slot->out, "  "), slot->context, 4, text);
        g_string_truncate(slot->out, slot->out->len - 1);
    } else {
        put_grid(slot->out, slot->context, slot->filter, text);
    }
}

sw_status sw_layout_fill(GString *out, const sw_style *style, const char *path, const char *document, sw_error *error)
{
    return sw_fill(out, &(sw_dialect){put_value, put_filled, style}, path, document, error);
}
