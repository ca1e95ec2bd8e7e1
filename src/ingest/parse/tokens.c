#include "ingest/parse/tokens.h"

#include "ingest/parse/blocks.h"

enum {
    REPLACEMENT_CHARACTER = 0xfffd
};

int64_t sw_number_from_text(const char *text, size_t length)
{
    if (length == 0 || (text[0] != '-' && !g_ascii_isdigit(text[0])))
        return SW_UNKNOWN;
    g_autofree char *copy = g_strndup(text, length);
    char *rest = NULL;
    double real = g_ascii_strtod(copy, &rest);
    return *rest == '\0' && real > -1e18 && real < 1e18 ? (int64_t)real : SW_UNKNOWN;
}

static gunichar read_hex(const char *digits)
{
    gunichar unit = 0;
    for (int i = 0; i < 4; i++)
        unit = unit << 4 | (gunichar)(g_ascii_xdigit_value(digits[i]) & 15);
    return unit;
}

/* Reads the \uXXXX at *at, with its partner if it starts a surrogate pair. */
static gunichar read_code_point(const char **at, const char *end)
{
    gunichar unit = read_hex(*at + 2);
    *at += 6;
    if (unit >= 0xd800 && unit < 0xdc00 && end - *at >= 6 && (*at)[0] == '\\' && (*at)[1] == 'u') {
        gunichar low = read_hex(*at + 2);
        if (low >= 0xdc00 && low < 0xe000) {
            *at += 6;
            return 0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00);
        }
    }
    return unit && g_unichar_validate(unit) ? unit : REPLACEMENT_CHARACTER;
}

/* yajl unescapes only as it parses, which the shape cache is there to avoid. */
char *sw_unescape(char *to, const char *text, size_t length)
{
    static const char escaped[128] = {['b'] = '\b', ['f'] = '\f', ['n'] = '\n', ['r'] = '\r', ['t'] = '\t'};
    char *start = to;
    for (const char *at = text, *end = text + length; at < end;) {
        size_t left = (size_t)(end - at), plain = 0;
        if (left >= SW_BLOCK) {
            uint64_t backslashes = sw_block_bits((sw_block_flags)(sw_block_at(at) == '\\'));
            plain = (size_t)__builtin_ctzll(backslashes | 1U << SW_BLOCK);
            memcpy(to, at, SW_BLOCK);
        } else {
            const char *backslash = memchr(at, '\\', left);
            plain = backslash ? (size_t)(backslash - at) : left;
            memcpy(to, at, plain);
        }
        to += plain;
        at += plain;
        if (plain == SW_BLOCK)
            continue;
        if (end - at < 2)
            break;
        if (at[1] == 'u' && end - at >= 6) {
            to += g_unichar_to_utf8(read_code_point(&at, end), to);
        } else {
            *to++ = escaped[at[1] & 127] ? escaped[at[1] & 127] : at[1];
            at += 2;
        }
    }
    *to = '\0';
    return start;
}

const char *sw_token_text(const sw_token *token, GStringChunk *texts)
{
    if (!sw_token_is_text(token))
        return NULL;
    char *copy = g_string_chunk_insert_len(texts, token->text, token->length);
    return memchr(token->text, '\\', token->length) ? sw_unescape(copy, token->text, token->length) : copy;
}
