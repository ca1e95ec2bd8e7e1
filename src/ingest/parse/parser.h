/* Turns whole lines into events. Each thread has its own parser. */
#ifndef SW_INGEST_PARSER_H
#define SW_INGEST_PARSER_H

#include "ingest/parse/yajl_line.h"

typedef struct sw_parser sw_parser;

typedef enum {
    SW_PARSED_EVENT,
    SW_PARSED_LATER, /* a plan update, left unparsed because the next one is likely to replace it */
    SW_PARSED_BLANK,
    SW_PARSED_BAD,
} sw_parsed_kind;

typedef struct {
    sw_parsed_kind kind;
    sw_event_type type;
    sw_line_status status;
    const char *text;
    size_t length; /* with the newline */
    const sw_token *tokens;
    size_t token_count;
    int64_t execution_id; /* of SW_PARSED_LATER */
} sw_parsed_line;

/* An event as its handler sees it. */
typedef struct {
    sw_event_type type;
    const sw_token *begin;
    const sw_token *end;
    const sw_token *fields[SW_FIELD_COUNT]; /* the last token of each field, or NULL */
} sw_event;

sw_parser *sw_parser_new(bool use_shapes);
void sw_parser_free(sw_parser *parser);

/* The lines of one chunk. Any thread may read them, while the parser goes on to other chunks. */
typedef struct {
    sw_parsed_line *items;
    size_t count, capacity;
    sw_tokens tokens;
    GPtrArray *dropped_shapes; /* which these lines, or those that the parser gave before, may point into */
} sw_parsed_lines;

/*
 * Replaces `lines`, which start out all zero, by those of a text that ends in a newline and is followed by
 * SW_BLOCK_PADDING. Lines that are replaced or cleared end the life of all that their parser gave before them.
 */
void sw_parser_lines(sw_parser *parser, char *text, size_t length, sw_parsed_lines *lines);
void sw_parsed_lines_clear(sw_parsed_lines *lines);

void sw_event_of_line(const sw_parsed_line *line, sw_event *event);

/* Parses a line that was left for later, or a padded copy. The event has no `fields`, and lasts until the next call. */
sw_line_status sw_parser_plan_update(sw_parser *parser, const char *line, size_t length, sw_event *event);

/* Steps through the records of one kind in an event, which do not nest. Start with `record` all zero. */
bool sw_event_next_record(const sw_event *event, sw_field_id kind, sw_event *record);

/* Why a line was skipped. */
const char *sw_line_status_text(sw_line_status status);

static inline int64_t sw_event_number(const sw_event *event, sw_field_id field)
{
    return sw_token_number(event->fields[field]);
}

/* A count, size or duration; 0 if it is missing or absurd, so that sums of them cannot overflow in any real log. */
static inline int64_t sw_event_amount(const sw_event *event, sw_field_id field)
{
    int64_t amount = sw_event_number(event, field);
    return amount < 0 || amount > INT64_C(1) << 52 ? 0 : amount;
}

/* Milliseconds since 1970; Spark writes 0 or -1 for a time that it does not have. */
static inline int64_t sw_event_time(const sw_event *event, sw_field_id field)
{
    int64_t time = sw_event_number(event, field);
    return time <= 0 || time >= INT64_C(1) << 45 ? SW_UNKNOWN : time;
}

static inline const char *sw_event_text(const sw_event *event, sw_field_id field, GStringChunk *texts)
{
    return sw_token_text(event->fields[field], texts);
}

#endif
