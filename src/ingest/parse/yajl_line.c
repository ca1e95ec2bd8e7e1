#include "ingest/parse/yajl_line.h"

#include <yajl/yajl_parse.h>

typedef struct {
    const sw_field *field; /* that this object or array is the value of; NULL if it is not wanted */
    bool is_object;
} level;

typedef struct {
    yajl_handle yajl;
    const char *line;
    size_t last_end; /* of the last thing that yajl reported */
    sw_tokens *tokens;
    size_t first_token;
    GArray *holes;
    const sw_field *field; /* of the next value */
    level *levels;
    size_t depth;
    size_t capacity;
} parse;

/* yajl tells where a thing ends. It starts after the one before, past blanks and punctuation. */
static sw_hole locate(parse *p)
{
    size_t start = p->last_end;
    while (p->line[start] == ':' || p->line[start] == ',' || g_ascii_isspace(p->line[start]) || p->line[start] == '\v')
        start++;
    p->last_end = yajl_get_bytes_consumed(p->yajl);
    return (sw_hole){(uint32_t)start, (uint32_t)p->last_end, -1};
}

static sw_token text_token(const parse *p, sw_field_id field, sw_hole hole)
{
    return (sw_token){field, SW_TOKEN_TEXT, hole.end - hole.start - 2, .text = p->line + hole.start + 1};
}

static bool is_wanted(const parse *p)
{
    return p->field && p->field->id && !p->field->members;
}

static int on_value(parse *p, sw_token_kind kind, int64_t number)
{
    if (p->depth == 0)
        return 0;
    sw_hole hole = locate(p);
    if (is_wanted(p)) {
        hole.token = (int32_t)(p->tokens->count - p->first_token);
        *sw_tokens_extend(p->tokens, 1) = kind == SW_TOKEN_TEXT ? text_token(p, p->field->id, hole)
                                                                : (sw_token){p->field->id, kind, 0, .number = number};
    }
    if (p->holes)
        g_array_append_val(p->holes, hole);
    return 1;
}

static int on_null(void *context)
{
    return on_value(context, SW_TOKEN_NULL, 0);
}

static int on_boolean(void *context, int value)
{
    return on_value(context, SW_TOKEN_NUMBER, value != 0);
}

static int on_number(void *context, const char *text, size_t length)
{
    return on_value(context, SW_TOKEN_NUMBER, is_wanted(context) ? sw_number_from_line(text, length) : 0);
}

static int on_string(void *context, G_GNUC_UNUSED const unsigned char *text, G_GNUC_UNUSED size_t length)
{
    return on_value(context, SW_TOKEN_TEXT, 0);
}

static int on_key(void *context, const unsigned char *key, size_t length)
{
    parse *p = context;
    sw_hole hole = locate(p);
    const sw_field *object = p->levels[p->depth - 1].field;
    const sw_field *field = object ? object->members : NULL;
    while (field && field->key &&
           (!length || field->key[0] != (char)key[0] || strlen(field->key) != length ||
            memcmp(field->key, key, length) != 0))
        field++;
    if (field && field->key_id)
        *sw_tokens_extend(p->tokens, 1) = text_token(p, field->key_id, hole);
    p->field = field;
    return 1;
}

static void mark_record(parse *p, sw_token_kind kind)
{
    const level *top = &p->levels[p->depth - 1];
    if (top->is_object && top->field && top->field->id && top->field->members)
        *sw_tokens_extend(p->tokens, 1) = (sw_token){top->field->id, kind, 0, .number = 0};
}

static int enter(parse *p, bool is_object)
{
    if (p->depth == SW_MOST_JSON_DEPTH || (p->depth == 0 && !is_object))
        return 0;
    if (p->depth == p->capacity) {
        p->capacity = p->capacity * 2 + 32;
        p->levels = g_renew(level, p->levels, p->capacity);
    }
    p->last_end = yajl_get_bytes_consumed(p->yajl);
    p->levels[p->depth++] = (level){p->field, is_object};
    mark_record(p, SW_TOKEN_OPEN);
    return 1;
}

static int on_object(void *context)
{
    return enter(context, true);
}

static int on_array(void *context)
{
    return enter(context, false);
}

static int on_end(void *context)
{
    parse *p = context;
    p->last_end = yajl_get_bytes_consumed(p->yajl);
    mark_record(p, SW_TOKEN_CLOSE);
    p->field = p->levels[--p->depth].field; /* for the next element, if this was one of an array */
    return 1;
}

sw_line_status sw_yajl_line(const char *line, size_t length, const sw_field *fields, sw_tokens *tokens, GArray *holes)
{
    /* The integer callback would refuse Long.MIN_VALUE. */
    static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,   NULL,     on_number, on_string,
                                             on_object, on_key,     on_end, on_array, on_end};
    const sw_field root = {.members = fields};
    parse p = {.line = line, .tokens = tokens, .first_token = tokens->count, .holes = holes, .field = &root};
    p.yajl = yajl_alloc(&callbacks, NULL, &p);
    /* One bad byte must not cost a whole event; the text that is kept is repaired on its way into the store. */
    yajl_config(p.yajl, yajl_dont_validate_strings, 1);
    /* A line ends in a newline, so yajl holds nothing back and needs no call to complete it. */
    bool valid = yajl_parse(p.yajl, (const unsigned char *)line, length) == yajl_status_ok && p.levels && p.depth == 0;
    yajl_free(p.yajl);
    g_free(p.levels);
    if (valid)
        return SW_LINE_OK;
    tokens->count = p.first_token;
    return p.depth == SW_MOST_JSON_DEPTH ? SW_LINE_TOO_DEEP : SW_LINE_INVALID;
}

sw_line_status sw_yajl_event_type(const char *line, size_t length, sw_event_type *type)
{
    static const sw_field fields[] = {{.key = "Event", .id = F_NAME}, {.key = NULL}};
    sw_tokens tokens = {0};
    sw_line_status status = sw_yajl_line(line, length, fields, &tokens, NULL);
    if (status == SW_LINE_OK && tokens.count > 0 && sw_token_is_text(tokens.items))
        *type = sw_event_type_named(tokens.items->text, tokens.items->length);
    else if (status == SW_LINE_OK)
        status = SW_LINE_NO_EVENT;
    g_free(tokens.items);
    return status;
}
