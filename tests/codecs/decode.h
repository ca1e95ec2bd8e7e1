/* Decodes bytes in memory with the product's decoders. For tests and fuzzing. */
#ifndef SW_TESTS_DECODE_H
#define SW_TESTS_DECODE_H

#include "source/codec.h"

#include <string.h>

typedef struct {
    sw_stream stream;
    const char *bytes;
    size_t left, step;
} memory_stream;

static inline sw_read_result read_memory(sw_stream *stream, char *buffer, size_t capacity, size_t *length,
                                         sw_error *error G_GNUC_UNUSED)
{
    memory_stream *self = (memory_stream *)stream;
    if (self->left == 0)
        return SW_READ_END;
    *length = MIN(capacity, MIN(self->left, self->step));
    memcpy(buffer, self->bytes, *length);
    self->bytes += *length;
    self->left -= *length;
    return SW_READ_BYTES;
}

static inline void keep(sw_stream *stream G_GNUC_UNUSED)
{
}

/* The input arrives `step` bytes at a time. `gaps` counts the damage that was reported. Stops after `limit` bytes. */
static inline GString *decode(const void *stored, size_t size, size_t step, size_t limit, int *gaps)
{
    memory_stream input = {{read_memory, keep}, stored, size, step};
    g_autoptr(sw_window) plain = sw_decode(sw_window_new(&input.stream));
    GString *out = g_string_new(NULL);
    *gaps = 0;
    for (sw_read_result result = SW_READ_BYTES; result != SW_READ_END && out->len < limit;) {
        char buffer[64 * 1024];
        size_t length = 0;
        sw_error error;
        result = plain->stream.read(&plain->stream, buffer, sizeof buffer, &length, &error);
        *gaps += result == SW_READ_GAP;
        if (result == SW_READ_BYTES)
            g_string_append_len(out, buffer, (gssize)length);
    }
    return out;
}

#endif
