#include "ingest/parse/parser.h"

#include "ingest/parse/shape.h"
#include "ingest/parse/shape_cache.h"

/* The caches are NULL to use yajl alone. */
struct sw_parser {
    sw_shape_cache *shapes;
    sw_shape_cache *update_shapes;
    sw_parsed_lines update; /* only its tokens and shapes */
};

sw_parser *sw_parser_new(bool use_shapes)
{
    sw_parser *parser = g_new0(sw_parser, 1);
    parser->shapes = use_shapes ? sw_shape_cache_new() : NULL;
    parser->update_shapes = use_shapes ? sw_shape_cache_new() : NULL;
    return parser;
}

void sw_parser_free(sw_parser *parser)
{
    sw_shape_cache_free(parser->shapes);
    sw_shape_cache_free(parser->update_shapes);
    sw_parsed_lines_clear(&parser->update);
    g_free(parser);
}

void sw_parsed_lines_clear(sw_parsed_lines *lines)
{
    g_free(lines->items);
    g_free(lines->tokens.items);
    g_clear_pointer(&lines->dropped_shapes, g_ptr_array_unref);
    *lines = (sw_parsed_lines){0};
}

static void empty(sw_parsed_lines *lines)
{
    if (!lines->dropped_shapes)
        lines->dropped_shapes = g_ptr_array_new_with_free_func((GDestroyNotify)sw_shape_free);
    g_ptr_array_set_size(lines->dropped_shapes, 0);
    lines->count = lines->tokens.count = 0;
    sw_tokens_extend(&lines->tokens, 0);
}

const char *sw_line_status_text(sw_line_status status)
{
    if (status == SW_LINE_TOO_DEEP)
        return "JSON nested past the limit of " G_STRINGIFY(SW_MOST_JSON_DEPTH) " levels";
    return status == SW_LINE_NO_EVENT ? "JSON without an \"Event\" field" : "not valid JSON";
}

static sw_line_status parse(sw_shape_cache *shapes, sw_event_type type, const char *line, size_t length,
                            sw_parsed_lines *into)
{
    if (shapes)
        return sw_shape_cache_parse(shapes, type, line, length, &into->tokens, into->dropped_shapes);
    return sw_yajl_line(line, length, sw_event_fields(type), &into->tokens, NULL);
}

/* The text after `expected` and any spaces, or NULL. */
static inline const char *after(const char *text, const char *expected)
{
    if (!text || memcmp(text, expected, strlen(expected)) != 0)
        return NULL;
    for (text += strlen(expected); *text == ' ';)
        text++;
    return text;
}

/*
 * Spark starts a plan update with its execution's id, which is all that we need until the last one. An update that
 * is cut short, or that runs on into another event, must not pass for whole: those are parsed at once.
 */
static bool leave_for_later(sw_parsed_line *line, char *newline, const char *after_name)
{
    const char *id = after(after(after_name, "\","), "\"executionId\":");
    if (!id || newline[newline[-1] == '\r' ? -2 : -1] != '}')
        return false;
    line->execution_id = sw_number_from_line(id, strspn(id, "0123456789"));
    *newline = '\0';
    bool whole = !strstr(id, "Event\":");
    *newline = '\n';
    return whole && line->execution_id != SW_UNKNOWN;
}

static void parse_line(sw_parser *parser, sw_parsed_line *line, char *newline, bool has_nul, sw_parsed_lines *into)
{
    /* Editors put a byte-order mark at the start of a file, and `cat` then moves it to the start of any line. */
    if (memcmp(line->text, "\xef\xbb\xbf", 3) == 0)
        line->text += 3;
    line->text += strspn(line->text, " \t\r");
    line->length = (size_t)(newline + 1 - line->text);
    if (line->text == newline) {
        line->kind = SW_PARSED_BLANK;
        return;
    }
    const char *quote = after(after(line->text, "{"), "\"Event\":");
    const char *name_end = quote && *quote == '"' ? memchr(quote + 1, '"', (size_t)(newline - quote)) : NULL;
    if (name_end)
        line->type = sw_event_type_named(quote + 1, (size_t)(name_end - quote - 1));
    else
        line->status = sw_yajl_event_type(line->text, line->length, &line->type);

    if (name_end && line->type == SW_EVENT_PLAN_UPDATE && !has_nul && leave_for_later(line, newline, name_end)) {
        line->kind = SW_PARSED_LATER;
        return;
    }
    size_t first_token = into->tokens.count;
    if (line->status == SW_LINE_OK)
        line->status = parse(parser->shapes, line->type, line->text, line->length, into);
    line->token_count = into->tokens.count - first_token;
    line->kind = line->status == SW_LINE_OK ? SW_PARSED_EVENT : SW_PARSED_BAD;
}

void sw_parser_lines(sw_parser *parser, char *text, size_t length, sw_parsed_lines *lines)
{
    empty(lines);
    for (char *end = text + length; text < end;) {
        char *stop = strchrnul(text, '\n');
        char *newline = *stop ? stop : memchr(stop, '\n', (size_t)(end - stop));
        if (lines->count == lines->capacity) {
            lines->capacity = lines->capacity * 2 + 256;
            lines->items = g_renew(sw_parsed_line, lines->items, lines->capacity);
        }
        sw_parsed_line *line = &lines->items[lines->count++];
        *line = (sw_parsed_line){.text = text, .type = SW_EVENT_OTHER};
        parse_line(parser, line, newline, stop != newline, lines);
        text = newline + 1;
    }
    /* Only now have the tokens stopped moving. */
    const sw_token *tokens = lines->tokens.items;
    for (size_t i = 0; i < lines->count; tokens += lines->items[i++].token_count)
        lines->items[i].tokens = tokens;
}

void sw_event_of_line(const sw_parsed_line *line, sw_event *event)
{
    *event = (sw_event){.type = line->type, .begin = line->tokens, .end = line->tokens + line->token_count};
    for (const sw_token *token = event->begin; token < event->end; token++)
        event->fields[token->field] = token;
}

sw_line_status sw_parser_plan_update(sw_parser *parser, const char *line, size_t length, sw_event *event)
{
    empty(&parser->update);
    sw_line_status status = parse(parser->update_shapes, SW_EVENT_PLAN_UPDATE, line, length, &parser->update);
    const sw_tokens *tokens = &parser->update.tokens;
    *event = (sw_event){.type = SW_EVENT_PLAN_UPDATE, .begin = tokens->items, .end = tokens->items + tokens->count};
    return status;
}

bool sw_event_next_record(const sw_event *event, sw_field_id kind, sw_event *record)
{
    for (const sw_token *old = record->begin; old != record->end; old++)
        record->fields[old->field] = NULL;
    const sw_token *token = record->end ? record->end + 1 : event->begin;
    while (token < event->end && token->field != kind)
        token++;
    if (token == event->end)
        return false;
    record->type = event->type;
    for (record->begin = ++token; token->field != kind; token++)
        record->fields[token->field] = token;
    record->end = token;
    return true;
}
