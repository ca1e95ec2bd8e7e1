#include "source/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    FIRST_FILL = 16 * 1024, /* enough to tell what most files are */
    LATER_FILL = 128 * 1024,
};

void sw_stream_free(sw_stream *stream)
{
    if (stream)
        stream->free(stream);
}

typedef struct {
    sw_stream stream;
    int descriptor;
    bool has_ended;
} descriptor_stream;

static sw_read_result read_descriptor(sw_stream *stream, char *buffer, size_t capacity, size_t *length, sw_error *error)
{
    descriptor_stream *self = (descriptor_stream *)stream;
    if (self->has_ended)
        return SW_READ_END;
    ssize_t count = TEMP_FAILURE_RETRY(read(self->descriptor, buffer, capacity));
    self->has_ended = count <= 0;
    if (count < 0)
        return sw_gap(error, SW_ERROR_IO, "%s", g_strerror(errno));
    *length = (size_t)count;
    return count ? SW_READ_BYTES : SW_READ_END;
}

static void free_descriptor(sw_stream *stream)
{
    close(((descriptor_stream *)stream)->descriptor);
    g_free(stream);
}

sw_stream *sw_stream_of_descriptor(int descriptor)
{
    if (descriptor < 0)
        return sw_stream_of_failure(g_strerror(errno));
    descriptor_stream *self = g_new(descriptor_stream, 1);
    *self = (descriptor_stream){{read_descriptor, free_descriptor}, descriptor, false};
    return &self->stream;
}

sw_stream *sw_stream_of_pipe(int descriptor)
{
    /* A wider pipe lets its writer run ahead. It fails harmlessly on anything else. */
    fcntl(descriptor, F_SETPIPE_SZ, 1024 * 1024);
    return sw_stream_of_descriptor(fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
}

typedef struct {
    sw_stream stream;
    char *cause;
} failed_stream;

static sw_read_result read_failure(sw_stream *stream, char *buffer G_GNUC_UNUSED, size_t capacity G_GNUC_UNUSED,
                                   size_t *length G_GNUC_UNUSED, sw_error *error)
{
    g_autofree char *cause = g_steal_pointer(&((failed_stream *)stream)->cause);
    return cause ? sw_gap(error, SW_ERROR_IO, "%s", cause) : SW_READ_END;
}

static void free_failure(sw_stream *stream)
{
    g_free(((failed_stream *)stream)->cause);
    g_free(stream);
}

sw_stream *sw_stream_of_failure(const char *cause)
{
    failed_stream *self = g_new(failed_stream, 1);
    *self = (failed_stream){{read_failure, free_failure}, g_strdup(cause)};
    return &self->stream;
}

static sw_read_result read_window(sw_stream *stream, char *buffer, size_t capacity, size_t *length, sw_error *error)
{
    sw_window *window = (sw_window *)stream;
    if (window->start < window->end) {
        *length = MIN(capacity, window->end - window->start);
        memcpy(buffer, window->buffer + window->start, *length);
        window->start += *length;
        return SW_READ_BYTES;
    }
    if (window->next != SW_READ_BYTES)
        return sw_window_pass(window, error);
    sw_read_result result = window->source->read(window->source, buffer, capacity, length, error);
    if (result == SW_READ_BYTES)
        window->taken += (int64_t)*length;
    return result;
}

static void free_window(sw_stream *stream)
{
    sw_window *window = (sw_window *)stream;
    sw_stream_free(window->source);
    g_free(window->buffer);
    g_free(window);
}

sw_window *sw_window_new(sw_stream *source)
{
    sw_window *window = g_new0(sw_window, 1);
    window->stream = (sw_stream){read_window, free_window};
    window->source = source;
    window->capacity = FIRST_FILL;
    window->buffer = g_malloc(window->capacity);
    window->next = SW_READ_BYTES;
    return window;
}

void sw_window_free(sw_window *window)
{
    sw_stream_free((sw_stream *)window);
}

/* Grows by doubling, and only as bytes arrive: a damaged header may ask for far more than the file holds. */
static void make_room(sw_window *window, size_t wanted)
{
    size_t held = window->end - window->start;
    memmove(window->buffer, window->buffer + window->start, held);
    window->start = 0;
    window->end = held;
    if (window->capacity < LATER_FILL || window->capacity / 2 < wanted) {
        window->capacity = MAX(LATER_FILL, window->capacity * 2);
        window->buffer = g_realloc(window->buffer, window->capacity);
    }
}

const char *sw_window_peek(sw_window *window, size_t wanted, size_t *available)
{
    while (window->end - window->start < wanted && window->next == SW_READ_BYTES) {
        if (window->end == window->capacity)
            make_room(window, wanted);
        size_t length = 0;
        window->next = window->source->read(window->source, window->buffer + window->end,
                                            window->capacity - window->end, &length, &window->gap);
        if (window->next == SW_READ_BYTES) {
            window->end += length;
            window->taken += (int64_t)length;
        }
    }
    *available = window->end - window->start;
    return window->buffer + window->start;
}

void sw_window_consume(sw_window *window, size_t count)
{
    window->start += count;
}

sw_read_result sw_window_pass(sw_window *window, sw_error *error)
{
    window->start = window->end;
    if (window->next != SW_READ_GAP)
        return SW_READ_END;
    *error = window->gap;
    window->next = SW_READ_BYTES;
    return SW_READ_GAP;
}

int64_t sw_window_offset(const sw_window *window)
{
    return window->taken - (int64_t)(window->end - window->start);
}
