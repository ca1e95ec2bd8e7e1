/* Draws a plan as a commit graph is drawn: a chain keeps its column, and only a branch moves right. */
#include "base/json_tree.h"
#include "base/units.h"
#include "base/unknown.h"
#include "report/plan_tree.h"

#include <inttypes.h>
#include <string.h>

enum {
    FIGURES_WIDTH = 39,
    PIPE_WIDTH = 160,
    /* Deeper branches stay in this column, so that the output grows only as the plan does. */
    MOST_COLUMNS = 30,
};

/* Where an operator stands once wrappers are left out. */
typedef struct {
    int parent;
    int children, children_drawn;
    int column;
} place;

static void put_heading(GString *out, const sw_style *style, sqlite3_stmt *query)
{
    g_autofree char *description = sw_shortened(sw_sql_text(query, 1), 200);
    sw_putf(out, style, SW_BOLD, "query %" PRId64 "%s%s", sw_sql_int(query, 0), description ? ": " : "",
            description ? description : "");
    g_string_append(out, "\n  ");
    sw_putf(out, style, SW_PLAIN, "%s, %s in %s; %s took %s", sw_sql_text(query, 2), sw_sql_text(query, 3),
            sw_format_duration(sw_sql_int(query, 4)).text, sw_format_counted(sw_sql_int(query, 5), "task", NULL).text,
            sw_format_duration(sw_sql_int(query, 6)).text);
    g_string_append(out, "\n\n");
    sw_putf(out, style, SW_DIM, "%14s %10s %11s  %s", "rows", "bytes", "time", "operator (● hot path)");
    g_string_append_c(out, '\n');
}

static void put_figure(GString *out, int width, int64_t value, sw_figure (*format)(int64_t))
{
    g_string_append_printf(out, "%*s ", width, value == SW_UNKNOWN ? "" : format(value).text);
}

/* `continues` says for each column whether a later branch still hangs from it. */
static void put_rails(GString *out, const bool *continues, int columns)
{
    for (int column = 0; column < columns; column++)
        g_string_append(out, continues[column] ? "│ " : "  ");
}

static const char *arguments_of(const sw_plan_tree_node *node)
{
    const char *detail = node->detail ? node->detail : "";
    const char *name = strstr(detail, node->name);
    /* A file scan's name is "Scan parquet", and its text starts "FileScan parquet". */
    if (name && name - detail <= (ptrdiff_t)strlen("File"))
        detail = name + strlen(node->name);
    return detail + strspn(detail, " ");
}

/* Spark's running numbers, and what it says of nearly every exchange. */
static const char noise[] = "(?<=\\w)#\\d+L?|, ENSURE_REQUIREMENTS|,? \\[(plan_id=|id=#)\\d+\\]|\\S+\\$\\$Lambda\\S+ ?";

static void put_operator(GString *out, const sw_style *style, const sw_plan_tree_node *node, const GRegex *quiet,
                         int room)
{
    sw_put_coloured(out, style, node->hot ? SW_YELLOW : SW_DIM, node->hot ? "● " : "○ ");
    g_autofree char *name = g_strchomp(g_strdup(node->name));
    sw_put_coloured(out, style, node->hot ? SW_BOLD : SW_PLAIN, name);
    g_autofree char *stage =
        node->stage_task_ms == SW_UNKNOWN
            ? g_strdup("")
            : g_strdup_printf(" [stage %" PRId64 ": %s]", node->stage_id, sw_format_duration(node->stage_task_ms).text);
    sw_put_coloured(out, style, SW_CYAN, stage);
    room -= sw_text_width(name) + sw_text_width(stage) + 3;
    if (room > 8 && *arguments_of(node)) {
        g_autofree char *start = sw_shortened(arguments_of(node), 4L * room);
        g_autofree char *plain = g_regex_replace_literal(quiet, start, -1, 0, "", 0, NULL);
        g_autofree char *arguments = sw_shortened(plain ? plain : start, room);
        sw_putf(out, style, SW_DIM, " %s", g_strdelimit(arguments, "\n", ' '));
    }
    g_string_append_c(out, '\n');
}

static void put_extra_line(GString *out, const sw_style *style, const char *rails, const char *text)
{
    g_string_append_printf(out, "%*s%s", FIGURES_WIDTH, "", rails);
    sw_put_coloured(out, style, SW_DIM, text);
    g_string_append_c(out, '\n');
}

static void put_everything(GString *out, const sw_style *style, const sw_plan_tree_node *node, const char *rails)
{
    if (*arguments_of(node))
        put_extra_line(out, style, rails, arguments_of(node));
    g_autoptr(sw_tree) metrics = node->metrics ? sw_tree_parse(node->metrics) : NULL;
    for (size_t i = 0; YAJL_IS_OBJECT(metrics) && i < metrics->u.object.len; i++) {
        const char *type = sw_tree_text(metrics->u.object.values[i], "type");
        int64_t total = sw_tree_int(metrics->u.object.values[i], "total");
        if (!type || total == SW_UNKNOWN || strcmp(type, "average") == 0)
            continue;
        sw_figure (*format)(int64_t) = strcmp(type, "size") == 0 ? sw_format_bytes
                                       : strstr(type, "iming")   ? sw_format_duration
                                                                 : sw_format_count;
        g_autofree char *line = g_strconcat(metrics->u.object.keys[i], ": ", format(total).text, NULL);
        put_extra_line(out, style, rails, line);
    }
}

void sw_plan_tree_put_text(GString *out, const sw_style *style, const sw_plan_tree *tree, bool full)
{
    const sw_plan_tree_node *nodes = (const sw_plan_tree_node *)tree->nodes->data;
    g_autofree place *places = g_new0(place, tree->nodes->len);
    for (unsigned i = 0; i < tree->nodes->len; i++) {
        int parent = nodes[i].parent;
        places[i].parent = parent >= 0 && nodes[parent].wrapper ? places[parent].parent : parent;
        if (places[i].parent >= 0 && !nodes[i].wrapper)
            places[places[i].parent].children++;
    }

    put_heading(out, style, tree->query);
    g_autoptr(GRegex) quiet = g_regex_new(noise, G_REGEX_RAW, 0, NULL);
    bool continues[MOST_COLUMNS + 1] = {0};
    for (unsigned i = 0; i < tree->nodes->len; i++) {
        if (nodes[i].wrapper)
            continue;
        place *parent = places[i].parent >= 0 ? &places[places[i].parent] : NULL;
        bool branches = parent && parent->children > 1;
        int column = places[i].column = parent ? MIN(parent->column + branches, MOST_COLUMNS) : 0;
        put_figure(out, 14, nodes[i].rows, sw_format_count);
        put_figure(out, 10, nodes[i].bytes, sw_format_bytes);
        put_figure(out, 11, nodes[i].time_ms, sw_format_duration);
        g_string_append_c(out, ' ');
        put_rails(out, continues, column - branches);
        if (branches) {
            continues[column - 1] = ++parent->children_drawn < parent->children;
            g_string_append(out, continues[column - 1] ? "├─" : "└─");
        }
        int room = (style->width ? style->width : PIPE_WIDTH) - FIGURES_WIDTH - 2 * column;
        put_operator(out, style, &nodes[i], quiet, full ? 0 : room);
        if (full) {
            g_autoptr(GString) rails = g_string_new(NULL);
            continues[column] = places[i].children > 0;
            put_rails(rails, continues, column + 1);
            put_everything(out, style, &nodes[i], rails->str);
        }
    }
}
