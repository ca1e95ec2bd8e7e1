#include "ingest/chunks.h"

#include "base/error.h"
#include "ingest/parse/blocks.h"

/* A chunk stays in the core's own cache from decoding to folding. */
enum {
    CHUNK_BYTES = 256 * 1024,
    LEAST_READ = 64 * 1024,
    SPARE = SW_BLOCK_PADDING + 1
};

static void reserve(sw_chunk *chunk, size_t bytes)
{
    if (chunk->text && chunk->length + bytes + SPARE <= chunk->capacity)
        return;
    chunk->capacity = MAX(chunk->length + bytes + SPARE, chunk->capacity + chunk->capacity / 2);
    chunk->text = g_realloc(chunk->text, chunk->capacity);
}

void sw_chunk_clear(sw_chunk *chunk)
{
    g_clear_pointer(&chunk->text, g_free);
    chunk->length = chunk->capacity = 0;
}

/* Returns the length of the whole lines. */
static size_t fill(sw_chunk *chunk, sw_log *log)
{
    size_t whole = 0;
    while (!whole || chunk->length + LEAST_READ <= CHUNK_BYTES) {
        size_t wanted = chunk->length + LEAST_READ <= CHUNK_BYTES ? CHUNK_BYTES - chunk->length : CHUNK_BYTES;
        size_t added = 0;
        reserve(chunk, wanted);
        chunk->followed_by = sw_log_read(log, chunk->text + chunk->length, wanted, &added, &chunk->gap);
        if (chunk->followed_by != SW_READ_BYTES)
            break;
        chunk->file = sw_log_part_name(log);
        const char *newline = memrchr(chunk->text + chunk->length, '\n', added);
        chunk->length += added;
        if (newline) {
            whole = (size_t)(newline + 1 - chunk->text);
        } else if (chunk->length - whole > (size_t)SW_MOST_LINE_MIB << 20) {
            sw_error_set(&chunk->gap, SW_ERROR_LIMIT, "a line is longer than the limit of %d MiB", SW_MOST_LINE_MIB);
            chunk->followed_by = SW_READ_GAP;
            chunk->line_too_long = true;
            chunk->length = whole;
            break;
        }
    }
    return whole;
}

void sw_chunk_read(sw_chunk *chunk, sw_log *log, GString *rest)
{
    if (chunk->capacity > 16 * (size_t)CHUNK_BYTES)
        sw_chunk_clear(chunk);
    chunk->length = 0;
    chunk->line_too_long = false;
    chunk->file = rest->len ? sw_log_part_name(log) : NULL;
    reserve(chunk, MAX(rest->len, CHUNK_BYTES));
    memcpy(chunk->text, rest->str, rest->len);
    chunk->length = rest->len;
    g_string_truncate(rest, 0);

    size_t whole = fill(chunk, log);
    if (chunk->followed_by == SW_READ_BYTES) {
        g_string_append_len(rest, chunk->text + whole, (gssize)(chunk->length - whole));
        chunk->length = whole;
    } else if (chunk->length > whole) {
        chunk->text[chunk->length++] = '\n'; /* the parser tells a last line that is whole from one that is cut */
    }
    if (!chunk->file)
        chunk->file = sw_log_part_name(log);
    memset(chunk->text + chunk->length, 0, SW_BLOCK_PADDING);
}
