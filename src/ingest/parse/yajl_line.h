/* Parses one line with yajl, which decides what is valid. */
#ifndef SW_INGEST_YAJL_LINE_H
#define SW_INGEST_YAJL_LINE_H

#include "ingest/parse/tokens.h"

/* Spark's own JSON library stops at 1,000 levels; a plan of 10,000 operators in a chain has 20,000. */
#define SW_MOST_JSON_DEPTH 100000

/* Where a string, number, boolean or null stands in its line. */
typedef struct {
    uint32_t start;
    uint32_t end;
    int32_t token; /* counted from the line's first; -1 if the value is not wanted */
} sw_hole;

typedef enum {
    SW_LINE_OK,
    SW_LINE_INVALID,
    SW_LINE_NO_EVENT,
    SW_LINE_TOO_DEEP,
} sw_line_status;

/* Appends the line's tokens, or none on failure, and the places of all its values to `holes` unless that is NULL. */
sw_line_status sw_yajl_line(const char *line, size_t length, const sw_field *fields, sw_tokens *tokens, GArray *holes);

/* Finds the type of a line that does not start with it. */
sw_line_status sw_yajl_event_type(const char *line, size_t length, sw_event_type *type);

#endif
