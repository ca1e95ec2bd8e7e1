#include "source/codec.h"

enum {
    LONGEST_MAGIC = 8
};

/* Ends a decoder's output where it outgrows the bytes that were stored. */
typedef struct {
    sw_stream stream;
    sw_stream *decoder;
    const sw_window *stored;
    int64_t decoded;
    bool has_refused;
} bounded_stream;

sw_status sw_check_expansion(int64_t stored, int64_t expanded, sw_error *error)
{
    if ((expanded - SW_FREE_EXPANSION) / SW_MAX_EXPANSION < stored)
        return SW_OK;
    return sw_fail(error, SW_ERROR_LIMIT, "it expands past the limit of 1 GiB plus %d times its size",
                   SW_MAX_EXPANSION);
}

static sw_read_result read_bounded(sw_stream *stream, char *buffer, size_t capacity, size_t *length, sw_error *error)
{
    bounded_stream *self = (bounded_stream *)stream;
    if (self->has_refused)
        return SW_READ_END;
    self->has_refused = sw_check_expansion(self->stored->taken, self->decoded, error) != SW_OK;
    if (self->has_refused)
        return SW_READ_GAP;
    sw_read_result result = self->decoder->read(self->decoder, buffer, capacity, length, error);
    if (result == SW_READ_BYTES)
        self->decoded += (int64_t)*length;
    return result;
}

static void free_bounded(sw_stream *stream)
{
    sw_stream_free(((bounded_stream *)stream)->decoder);
    g_free(stream);
}

bool sw_is_compressed(sw_window *window)
{
    size_t length;
    const char *head = sw_window_peek(window, LONGEST_MAGIC, &length);
    return sw_frame_codec_of(head, length) || sw_block_codec_of(head, length);
}

static sw_stream *decoder_of(sw_window *window)
{
    size_t length;
    const char *head = sw_window_peek(window, LONGEST_MAGIC, &length);
    const sw_frame_codec *codec = sw_frame_codec_of(head, length);
    return codec ? sw_frame_decoder_new(codec, window) : sw_block_decoder_new(sw_block_codec_of(head, length), window);
}

sw_window *sw_decode(sw_window *stored)
{
    sw_window *window = stored;
    for (int layers = 0; sw_is_compressed(window); layers++) {
        bounded_stream *bounded = g_new(bounded_stream, 1);
        *bounded = (bounded_stream){{read_bounded, free_bounded}, decoder_of(window), stored, 0, false};
        window = sw_window_new(&bounded->stream);
        if (layers == SW_MAX_CODEC_LAYERS) {
            bounded->has_refused = true;
            window->next = sw_gap(&window->gap, SW_ERROR_LIMIT, "it is compressed more than the limit of %d times over",
                                  SW_MAX_CODEC_LAYERS);
        }
    }
    return window;
}
