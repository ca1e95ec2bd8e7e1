/* Bytes that are read once, in order, and may have gaps. Files, pipes, programs and decoders are all streams. */
#ifndef SW_SOURCE_STREAM_H
#define SW_SOURCE_STREAM_H

#include "base/error.h"
#include "source/source.h"

typedef struct sw_stream sw_stream;

/* The first member of each kind of stream. */
struct sw_stream {
    /* Never SW_READ_PART_END. A gap's message is only the cause. SW_READ_END repeats. */
    sw_read_result (*read)(sw_stream *stream, char *buffer, size_t capacity, size_t *length, sw_error *error);
    void (*free)(sw_stream *stream);
};

/* Fills the error and yields SW_READ_GAP. */
#define sw_gap(error, ...) (sw_error_set((error), __VA_ARGS__), SW_READ_GAP)

void sw_stream_free(sw_stream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_stream, sw_stream_free)

/* Takes the descriptor. If it is negative the stream is a failure, whose cause is errno. */
sw_stream *sw_stream_of_descriptor(int descriptor);
/* Leaves the descriptor, which is usually a pipe, to its owner. */
sw_stream *sw_stream_of_pipe(int descriptor);
/* One gap and no bytes: what could not be opened. */
sw_stream *sw_stream_of_failure(const char *cause);

/* Looks ahead in a stream. Reading it gives what was looked at and not consumed, then the rest without a copy. */
typedef struct {
    sw_stream stream;
    sw_stream *source;
    char *buffer;
    size_t capacity, start, end;
    int64_t taken;       /* from the source so far */
    sw_read_result next; /* what follows the buffered bytes; SW_READ_BYTES while that is not known */
    sw_error gap;
} sw_window;

/* Takes the source. */
sw_window *sw_window_new(sw_stream *source);
void sw_window_free(sw_window *window);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_window, sw_window_free)

/* The bytes ahead: at least `wanted` of them unless a gap or the end comes first. Valid until the next peek. */
const char *sw_window_peek(sw_window *window, size_t wanted, size_t *available);
void sw_window_consume(sw_window *window, size_t count);
/* Drops the bytes ahead and steps over what stopped a peek short: a gap, or the end. */
sw_read_result sw_window_pass(sw_window *window, sw_error *error);
/* How many bytes were read or consumed. */
int64_t sw_window_offset(const sw_window *window);

#endif
