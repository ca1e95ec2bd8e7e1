/* Text for a terminal. Whatever passes through here stays text: control characters are shown, never obeyed. */
#ifndef SW_REPORT_TERMINAL_H
#define SW_REPORT_TERMINAL_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    bool colour;
    int width; /* in columns; 0 if the output is no terminal, and then nothing is wrapped or cut */
} sw_style;

typedef enum {
    SW_PLAIN,
    SW_BOLD,
    SW_DIM,
    SW_RED,
    SW_YELLOW,
    SW_GREEN,
    SW_CYAN,
} sw_colour;

/* Appends text on one line: a newline in it is shown as \n, an escape as \x1b. NULL appends nothing. */
void sw_put(GString *out, const char *text);
void sw_put_coloured(GString *out, const sw_style *style, sw_colour colour, const char *text);
void sw_putf(GString *out, const sw_style *style, sw_colour colour, const char *format, ...) G_GNUC_PRINTF(4, 5);

/*
 * Appends text of several lines and a last newline, wrapped to the style's width. The first line goes on where `out`
 * ends, and the others are indented.
 */
void sw_put_block(GString *out, const sw_style *style, int indent, const char *text);

/* The columns that UTF-8 text takes. */
int sw_text_width(const char *text);

/* The first `length` characters of a text, and an ellipsis for the rest. Free it with g_free. */
char *sw_shortened(const char *text, long length);

/* Aligned columns. On a narrow terminal the widest text is cut. */
typedef struct sw_grid sw_grid;

/* A letter for each column: l aligns left and r right. */
sw_grid *sw_grid_new(const char *alignments);
void sw_grid_free(sw_grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_grid, sw_grid_free)

/* Cells fill rows from left to right. A heading is a row of SW_BOLD cells. */
void sw_grid_cell(sw_grid *grid, sw_colour colour, const char *text);
void sw_grid_cellf(sw_grid *grid, sw_colour colour, const char *format, ...) G_GNUC_PRINTF(3, 4);
void sw_grid_put(GString *out, const sw_style *style, int indent, const sw_grid *grid);

#endif
