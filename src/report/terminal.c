#include "report/terminal.h"

#include <string.h>

enum {
    GAP = 2,
    NARROWEST_COLUMN = 12,
    NARROWEST_BLOCK = 30,
};

static bool is_obeyed(gunichar c)
{
    bool reorders = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return g_unichar_iscntrl(c) || reorders || c == 0x2028 || c == 0x2029;
}

void sw_put(GString *out, const char *text)
{
    while (text && *text) {
        const char *plain = text;
        while (*text >= ' ' && *text <= '~')
            text++;
        g_string_append_len(out, plain, text - plain);
        if (!*text)
            return;
        gunichar c = g_utf8_get_char_validated(text, -1);
        bool valid = g_unichar_validate(c);
        if (c == '\n' || c == '\r' || c == '\t')
            g_string_append(out, c == '\n' ? "\\n" : c == '\r' ? "\\r" : "\\t");
        else if (!valid || c < 0x80)
            g_string_append_printf(out, "\\x%02x", (unsigned char)*text);
        else if (is_obeyed(c))
            g_string_append_printf(out, "\\u%04x", c);
        else
            g_string_append_unichar(out, c);
        text = valid ? g_utf8_next_char(text) : text + 1;
    }
}

void sw_put_coloured(GString *out, const sw_style *style, sw_colour colour, const char *text)
{
    static const char *const codes[] = {
        [SW_BOLD] = "\033[1m",      [SW_DIM] = "\033[2m",    [SW_RED] = "\033[1;31m",
        [SW_YELLOW] = "\033[1;33m", [SW_GREEN] = "\033[32m", [SW_CYAN] = "\033[36m",
    };
    bool coloured = style->colour && colour != SW_PLAIN && text && *text;
    if (coloured)
        g_string_append(out, codes[colour]);
    sw_put(out, text);
    if (coloured)
        g_string_append(out, "\033[0m");
}

void sw_putf(GString *out, const sw_style *style, sw_colour colour, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sw_put_coloured(out, style, colour, text);
}

static int character_width(const char *text)
{
    if ((unsigned char)*text < 0x80)
        return 1;
    gunichar c = g_utf8_get_char(text);
    return g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
}

int sw_text_width(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += character_width(text);
    return width;
}

/* The end of as much text as fits. */
static const char *fit(const char *text, int width)
{
    while (*text && (width -= character_width(text)) >= 0)
        text = g_utf8_next_char(text);
    return text;
}

static void put_spaces(GString *out, int count)
{
    for (; count > 0; count--)
        g_string_append_c(out, ' ');
}

/* Breaks only at spaces, so that a path or a setting can be copied whole. */
static void put_wrapped(GString *out, const char *line, int indent, int width)
{
    for (const char *end; width > 0 && *(end = fit(line, width));) {
        const char *first = line + strspn(line, " ");
        const char *space = end > first ? memrchr(first, ' ', (size_t)(end - first) + 1) : NULL;
        if (!space && !(space = strchr(MAX(first, end), ' ')))
            break;
        g_string_append_len(out, line, space - line);
        g_string_append_c(out, '\n');
        put_spaces(out, indent);
        line = space + strspn(space, " ");
    }
    g_string_append(out, line);
}

void sw_put_block(GString *out, const sw_style *style, int indent, const char *text)
{
    int width = style->width ? MAX(style->width - indent, NARROWEST_BLOCK) : 0;
    g_autofree char *lines = g_strchomp(g_strdup(text ? text : ""));
    g_autoptr(GString) safe = g_string_new(NULL);
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) {
        if (line != lines && *line)
            put_spaces(out, indent);
        sw_put(g_string_truncate(safe, 0), g_strdelimit(g_strchomp(line), "\t", ' '));
        put_wrapped(out, safe->str, indent, width);
        g_string_append_c(out, '\n');
    }
}

typedef struct {
    const char *text;
    int width;
    sw_colour colour;
} grid_cell;

struct sw_grid {
    char *alignments;
    size_t columns;
    GArray *cells;
    GStringChunk *texts;
    GString *scratch;
};

sw_grid *sw_grid_new(const char *alignments)
{
    sw_grid *grid = g_new(sw_grid, 1);
    *grid = (sw_grid){g_strdup(alignments), strlen(alignments), g_array_new(FALSE, FALSE, sizeof(grid_cell)),
                      g_string_chunk_new(4096), g_string_new(NULL)};
    return grid;
}

void sw_grid_free(sw_grid *grid)
{
    if (!grid)
        return;
    g_free(grid->alignments);
    g_array_unref(grid->cells);
    g_string_chunk_free(grid->texts);
    g_string_free(grid->scratch, TRUE);
    g_free(grid);
}

void sw_grid_cell(sw_grid *grid, sw_colour colour, const char *text)
{
    sw_put(g_string_truncate(grid->scratch, 0), text);
    grid_cell cell = {g_string_chunk_insert(grid->texts, grid->scratch->str), sw_text_width(grid->scratch->str),
                      colour};
    g_array_append_val(grid->cells, cell);
}

void sw_grid_cellf(sw_grid *grid, sw_colour colour, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sw_grid_cell(grid, colour, text);
}

/* Numbers are never cut. */
static void narrow(const sw_grid *grid, int *widths, int room)
{
    int64_t excess = -GAP - room;
    for (size_t i = 0; i < grid->columns; i++) {
        widths[i] = MIN(widths[i], MAX(room, NARROWEST_COLUMN));
        excess += widths[i] + GAP;
    }
    for (; excess > 0; excess--) {
        int *widest = NULL;
        for (size_t i = 0; i < grid->columns; i++)
            if (grid->alignments[i] == 'l' && widths[i] > (widest ? *widest : NARROWEST_COLUMN))
                widest = &widths[i];
        if (!widest)
            return;
        --*widest;
    }
}

void sw_grid_put(GString *out, const sw_style *style, int indent, const sw_grid *grid)
{
    const grid_cell *cells = (const grid_cell *)grid->cells->data;
    g_autofree int *widths = g_new0(int, grid->columns);
    for (size_t i = 0; i < grid->cells->len; i++)
        widths[i % grid->columns] = MAX(widths[i % grid->columns], cells[i].width);
    if (style->width)
        narrow(grid, widths, style->width - indent);
    int owed = indent;
    for (size_t i = 0; i < grid->cells->len; i++) {
        size_t column = i % grid->columns;
        grid_cell cell = cells[i];
        g_autofree char *cut = NULL;
        if (cell.width > widths[column]) {
            cell.text = cut =
                g_strdup_printf("%.*s…", (int)(fit(cell.text, widths[column] - 1) - cell.text), cell.text);
            cell.width = sw_text_width(cut);
        }
        int padding = widths[column] - cell.width;
        bool right = grid->alignments[column] == 'r';
        owed += right ? padding : 0;
        if (*cell.text) {
            put_spaces(out, owed);
            sw_put_coloured(out, style, cell.colour, cell.text);
            owed = 0;
        }
        owed += GAP + (right ? 0 : padding);
        if (column + 1 == grid->columns || i + 1 == grid->cells->len) {
            g_string_append_c(out, '\n');
            owed = indent;
        }
    }
}

char *sw_shortened(const char *text, long length)
{
    if (!text || g_utf8_strlen(text, -1) <= length)
        return g_strdup(text);
    return g_strdup_printf("%.*s…", (int)(g_utf8_offset_to_pointer(text, length - 1) - text), text);
}
