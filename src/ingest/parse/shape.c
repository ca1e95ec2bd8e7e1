#include "ingest/parse/shape.h"

#include "ingest/parse/blocks.h"

/* A hole that has differed, with the text between it and the one before, whose own holes never have. */
typedef struct {
    uint32_t literal_start;
    uint32_t literal_length;
    int32_t token;
    uint32_t hole;
} step;

struct sw_shape {
    char *line;
    sw_token *tokens;
    size_t token_count;
    sw_hole *holes; /* ended by an empty one at the end of the line */
    bool *varies;
    uint32_t hole_count;
    step *steps; /* ended by the one for that last hole */
    uint32_t step_count;
};

static void plan_steps(sw_shape *shape)
{
    shape->step_count = 0;
    for (uint32_t i = 0, at = 0; i <= shape->hole_count; i++) {
        if (!shape->varies[i] && i < shape->hole_count)
            continue;
        const sw_hole *hole = &shape->holes[i];
        shape->steps[shape->step_count++] = (step){at, hole->start - at, hole->token, i};
        at = hole->end;
    }
}

sw_shape *sw_shape_new(const char *line, size_t length, const sw_token *tokens, size_t token_count, const GArray *holes)
{
    sw_shape *shape = g_new(sw_shape, 1);
    *shape = (sw_shape){
        .line = g_malloc(length + SW_BLOCK_PADDING),
        .tokens = g_new(sw_token, token_count + 1),
        .token_count = token_count,
        .holes = g_new(sw_hole, holes->len + 1),
        .varies = g_new0(bool, holes->len + 1),
        .hole_count = holes->len,
        .steps = g_new(step, holes->len + 1),
    };
    memset(mempcpy(shape->line, line, length), 0, SW_BLOCK_PADDING);
    for (size_t i = 0; i < token_count; i++) {
        shape->tokens[i] = tokens[i];
        if (tokens[i].kind == SW_TOKEN_TEXT)
            shape->tokens[i].text = shape->line + (tokens[i].text - line);
    }
    for (uint32_t i = 0; i < holes->len; i++)
        shape->holes[i] = g_array_index(holes, sw_hole, i);
    shape->holes[holes->len] = (sw_hole){(uint32_t)length, (uint32_t)length, -1};
    plan_steps(shape);
    return shape;
}

void sw_shape_free(sw_shape *shape)
{
    g_free(shape->line);
    g_free(shape->tokens);
    g_free(shape->holes);
    g_free(shape->varies);
    g_free(shape->steps);
    g_free(shape);
}

/* Most literals are a key and its punctuation, which a call would cost more than comparing. */
static inline bool starts_with(const char *text, const char *end, const char *literal, size_t length)
{
    if (length <= SW_BLOCK)
        return (~sw_block_equal_bytes(text, literal) & ((1U << length) - 1)) == 0;
    return length <= (size_t)(end - text) && memcmp(text, literal, length) == 0;
}

/* These return the end of the value at `at`, or NULL where they are not sure that yajl would accept it. */

/* Plans and stack traces are full of \n, and JSON inside JSON of \": a stop at each would cost more than the rest. */
static inline uint64_t bytes_to_stop_at(const char *at)
{
    sw_block block = sw_block_at(at), before = sw_block_at(at - 1), after = sw_block_at(at + 1);
    return sw_block_bits((sw_block_flags)(((block == '"') & ~(before == '\\')) | (block < 0x20) |
                                          ((block == '\\') & ~((after == 'n') | (after == '"')))));
}

static __attribute__((noinline)) const char *skip_string(const char *at)
{
    for (at++;;) {
        uint64_t special = bytes_to_stop_at(at);
        if (!special) {
            at += SW_BLOCK;
            continue;
        }
        at += __builtin_ctzll(special);
        if (at[0] != '\\')
            return at[0] == '"' ? at + 1 : NULL;
        char escaped = at[1];
        if (escaped == '\\' && at[2] == '"')
            return at + 3;
        if (escaped == '\\' || escaped == 't' || escaped == 'r' || escaped == '/')
            at += 2;
        else if (escaped == 'u' && g_ascii_isxdigit(at[2]) && g_ascii_isxdigit(at[3]) && g_ascii_isxdigit(at[4]) &&
                 g_ascii_isxdigit(at[5]))
            at += 6;
        else
            return NULL;
    }
}

static inline size_t count_digits(const char *at)
{
    sw_block digits = sw_block_at(at) - '0';
    return (size_t)__builtin_ctzll(~sw_block_bits((sw_block_flags)(digits < 10)));
}

static const char *skip_digits(const char *at)
{
    const char *end = at + count_digits(at);
    while (g_ascii_isdigit(*end))
        end++;
    return end > at ? end : NULL;
}

static __attribute__((noinline)) const char *skip_number(const char *at)
{
    at += *at == '-';
    const char *end = skip_digits(at);
    if (!end || (*at == '0' && end > at + 1))
        return NULL;
    return *end == '.' ? skip_digits(end + 1) : end;
}

/* Nearly every value is a count or a short text, whose end one block shows. */
static inline const char *skip_short_value(const char *at)
{
    if (*at == '"') {
        const char *stop = at + 1 + __builtin_ctzll(sw_block_special_bytes(at + 1) | 1U << SW_BLOCK);
        return *stop == '"' ? stop + 1 : NULL;
    }
    size_t count = count_digits(at);
    return count > 0 && count < SW_BLOCK && at[count] != '.' && (*at != '0' || count == 1) ? at + count : NULL;
}

static const char *read_word(const char *at, sw_token *token)
{
    *token = (sw_token){token->field, *at == 'n' ? SW_TOKEN_NULL : SW_TOKEN_NUMBER, 0, .number = *at == 't'};
    if (memcmp(at, "true", 4) == 0 || memcmp(at, "null", 4) == 0)
        return at + 4;
    return memcmp(at, "false", 5) == 0 ? at + 5 : NULL;
}

/* `token` is negative if the value is not wanted. */
static inline __attribute__((always_inline)) const char *read_value(const char *at, sw_token *tokens, int32_t token)
{
    const char *end = skip_short_value(at);
    if (!end && *at > '9')
        return read_word(at, token < 0 ? &(sw_token){0} : &tokens[token]);
    if (!end)
        end = *at == '"' ? skip_string(at) : skip_number(at);
    if (!end || token < 0)
        return end;
    sw_token *value = &tokens[token];
    if (*at == '"')
        *value = (sw_token){value->field, SW_TOKEN_TEXT, (uint32_t)(end - at - 2), .text = at + 1};
    else
        *value = (sw_token){value->field, SW_TOKEN_NUMBER, 0, .number = sw_number_from_line(at, (size_t)(end - at))};
    return end;
}

/* Takes a step's literal hole by hole, noting those that differ for the first time. Returns its end, or NULL. */
static __attribute__((noinline)) const char *match_slowly(const sw_shape *shape, const step *taken, const char *line,
                                                          const char *end, sw_token *tokens, GArray *differing)
{
    uint32_t at = taken->literal_start;
    for (uint32_t i = taken == shape->steps ? 0 : taken[-1].hole + 1; i < taken->hole; i++) {
        const sw_hole *hole = &shape->holes[i];
        /* The byte after a value shows that a number has not merely grown. */
        if (starts_with(line, end, shape->line + at, hole->end + 1 - at)) {
            line += hole->end - at;
        } else if (starts_with(line, end, shape->line + at, hole->start - at)) {
            line = read_value(line + (hole->start - at), tokens, hole->token);
            g_array_append_val(differing, i);
        } else {
            line = NULL;
        }
        if (!line)
            return NULL;
        at = hole->end;
    }
    size_t rest = shape->holes[taken->hole].start - at;
    return starts_with(line, end, shape->line + at, rest) ? line + rest : NULL;
}

int sw_shape_match(sw_shape *shape, const char *line, size_t length, sw_tokens *tokens, GArray *scratch)
{
    sw_token *matched = sw_tokens_extend(tokens, shape->token_count);
    memcpy(matched, shape->tokens, shape->token_count * sizeof *matched);
    const char *end = line + length;
    const step *last = shape->steps + shape->step_count - 1;
    if (scratch->len)
        g_array_set_size(scratch, 0);
    /* Both lines have one newline, at the end, so no literal matches past it. */
    const char *model = shape->line;
    for (const step *next = shape->steps; line; next++) {
        if (G_LIKELY(starts_with(line, end, model + next->literal_start, next->literal_length)))
            line += next->literal_length;
        else
            line = match_slowly(shape, next, line, end, matched, scratch);
        if (!line || next == last)
            break;
        line = read_value(line, matched, next->token);
    }
    if (!line) {
        tokens->count -= shape->token_count;
        return -1;
    }
    for (guint i = 0; i < scratch->len; i++)
        shape->varies[g_array_index(scratch, uint32_t, i)] = true;
    if (scratch->len)
        plan_steps(shape);
    return (int)shape->step_count - 1;
}
