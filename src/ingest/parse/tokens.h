/* A parsed line is the list of its wanted fields, in the order that they appear. Both parsers give the same list. */
#ifndef SW_INGEST_TOKENS_H
#define SW_INGEST_TOKENS_H

#include "base/unknown.h"
#include "ingest/parse/fields.h"

#include <glib.h>
#include <stdbool.h>

typedef enum {
    SW_TOKEN_NULL,
    SW_TOKEN_NUMBER, /* also true and false */
    SW_TOKEN_TEXT,
    SW_TOKEN_OPEN,
    SW_TOKEN_CLOSE,
} sw_token_kind;

typedef struct {
    uint16_t field;
    uint16_t kind;
    uint32_t length;
    union {
        int64_t number;
        const char *text; /* between the quotes, still escaped */
    };
} sw_token;

typedef struct {
    sw_token *items;
    size_t count;
    size_t capacity;
} sw_tokens;

/* Appends `count` tokens for the caller to fill. */
static inline sw_token *sw_tokens_extend(sw_tokens *tokens, size_t count)
{
    if (tokens->count + count >= tokens->capacity) {
        tokens->capacity = (tokens->count + count) * 2 + 1024;
        tokens->items = g_renew(sw_token, tokens->items, tokens->capacity);
    }
    tokens->count += count;
    return tokens->items + tokens->count - count;
}

/* The whole part of a decimal number; SW_UNKNOWN if the text is none or is out of range. */
int64_t sw_number_from_text(const char *text, size_t length);

/* The same for text that is followed by eight readable bytes, as all in a line is. */
static inline int64_t sw_number_from_line(const char *text, size_t length)
{
    const uint64_t each_byte = 0x0101010101010101;
    uint64_t whole = 0;
    if (length == 0 || length > 18)
        return sw_number_from_text(text, length);
    /* Eight digits at a time: a loop over each would mispredict its end in most numbers. */
    for (size_t taken = 0, count = (length - 1) % 8 + 1; taken < length; taken += count, count = 8) {
        uint64_t digits;
        memcpy(&digits, text + taken, sizeof digits);
        digits = (GUINT64_FROM_LE(digits) ^ '0' * each_byte) << 8 * (8 - count);
        if (G_UNLIKELY(((digits + (0x80 - 10) * each_byte) | digits) & 0x80 * each_byte))
            return sw_number_from_text(text, length);
        digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
        digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
        whole = whole * 100000000 + ((digits * 10000 + (digits >> 32)) & 0xffffffff);
    }
    return (int64_t)whole;
}

/* Spark writes some numbers as strings. SW_UNKNOWN for a missing token. */
static inline int64_t sw_token_number(const sw_token *token)
{
    if (token && token->kind == SW_TOKEN_NUMBER)
        return token->number;
    return token && token->kind == SW_TOKEN_TEXT ? sw_number_from_line(token->text, token->length) : SW_UNKNOWN;
}

static inline bool sw_token_is_text(const sw_token *token)
{
    return token && token->kind == SW_TOKEN_TEXT;
}

static inline bool sw_token_equals(const sw_token *token, const char *text)
{
    return sw_token_is_text(token) && token->length == strlen(text) && memcmp(token->text, text, token->length) == 0;
}

static inline bool sw_token_starts_with(const sw_token *token, const char *prefix)
{
    return sw_token_is_text(token) && token->length >= strlen(prefix) && !memcmp(token->text, prefix, strlen(prefix));
}

/* Copies the inside of a JSON string without its escapes. `to` has room for `length` bytes and a NUL. */
char *sw_unescape(char *to, const char *text, size_t length);

/* Unescapes a text token into `texts`. NULL for a missing token or any other kind. */
const char *sw_token_text(const sw_token *token, GStringChunk *texts);

#endif
