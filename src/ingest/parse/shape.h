/*
 * A shape is a line that yajl has parsed, with the places of its values. A later line that differs from it only
 * inside values is valid too and has the same tokens, so only the values that have ever differed need reading.
 */
#ifndef SW_INGEST_SHAPE_H
#define SW_INGEST_SHAPE_H

#include "ingest/parse/yajl_line.h"

typedef struct sw_shape sw_shape;

/* `tokens` and `holes` are what sw_yajl_line gave for the line. */
sw_shape *sw_shape_new(const char *line, size_t length, const sw_token *tokens, size_t token_count,
                       const GArray *holes);
void sw_shape_free(sw_shape *shape);

/*
 * If the line has this shape, appends its tokens and returns how many values were read; else -1. The line ends in a
 * newline and is followed by SW_BLOCK_PADDING. Tokens point into the line and into the shape. `scratch` holds uint32_t.
 */
int sw_shape_match(sw_shape *shape, const char *line, size_t length, sw_tokens *tokens, GArray *scratch);

#endif
