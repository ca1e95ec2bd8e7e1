/* zstd and gzip: a row of frames, each decoded piece by piece. After damage, decoding resumes at the next frame. */
#include "source/codec.h"

#include <inttypes.h>
#include <isa-l/igzip_lib.h>
#include <string.h>
#include <zstd.h>

/* ISA-L loses its place in a gzip header that arrives in pieces, so a frame starts with this much in hand. */
enum {
    FRAME_HEAD = 4096
};

typedef struct {
    const char *input;
    size_t available, consumed;
    char *output;
    size_t capacity, produced;
    bool ended_frame;
} frame_step;

struct sw_frame_codec {
    const char *name;
    const char *magic;
    void *(*create)(void);
    void (*start_frame)(void *state);
    const char *(*decode)(void *state, frame_step *step); /* NULL, or what is wrong */
    void (*destroy)(void *state);
};

static void *create_zstd(void)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (!context)
        g_error("out of memory");
    return context;
}

static void start_zstd(void *state)
{
    ZSTD_DCtx_reset(state, ZSTD_reset_session_only);
}

static const char *decode_zstd(void *state, frame_step *step)
{
    ZSTD_inBuffer input = {step->input, step->available, 0};
    ZSTD_outBuffer output = {step->output, step->capacity, 0};
    size_t result = ZSTD_decompressStream(state, &output, &input);
    step->consumed = input.pos;
    step->produced = output.pos;
    step->ended_frame = result == 0;
    return ZSTD_isError(result) ? ZSTD_getErrorName(result) : NULL;
}

static void destroy_zstd(void *state)
{
    ZSTD_freeDCtx(state);
}

static void *create_gzip(void)
{
    return g_new(struct inflate_state, 1);
}

static void start_gzip(void *state)
{
    struct inflate_state *inflater = state;
    isal_inflate_init(inflater);
    inflater->crc_flag = ISAL_GZIP;
}

static const char *decode_gzip(void *state, frame_step *step)
{
    struct inflate_state *inflater = state;
    inflater->next_in = (uint8_t *)step->input;
    inflater->avail_in = (uint32_t)MIN(step->available, INT32_MAX);
    inflater->next_out = (uint8_t *)step->output;
    inflater->avail_out = (uint32_t)MIN(step->capacity, INT32_MAX);
    int result = isal_inflate(inflater);
    if (result < 0 && result != ISAL_INCORRECT_CHECKSUM)
        return "invalid data";
    step->consumed = (size_t)((const char *)inflater->next_in - step->input);
    step->produced = (size_t)((char *)inflater->next_out - step->output);
    step->ended_frame = inflater->block_state == ISAL_BLOCK_FINISH;
    return result < 0 ? "wrong checksum" : NULL;
}

static const sw_frame_codec ZSTD = {"zstd", "\x28\xb5\x2f\xfd", create_zstd, start_zstd, decode_zstd, destroy_zstd};
static const sw_frame_codec GZIP = {"gzip", "\x1f\x8b\x08", create_gzip, start_gzip, decode_gzip, g_free};

typedef struct {
    sw_stream stream;
    const sw_frame_codec *codec;
    void *state;
    sw_window *input;
    enum {
        BETWEEN_FRAMES,
        IN_FRAME,
        LOST
    } place;
    const char *damage; /* met, and not yet reported */
    int64_t frame_offset;
} frame_decoder;

/* Moves to the next magic number. False if the input stops first. */
static bool find_frame(frame_decoder *self)
{
    size_t magic_length = strlen(self->codec->magic);
    for (;;) {
        size_t available;
        const char *bytes = sw_window_peek(self->input, magic_length, &available);
        if (available < magic_length)
            return false;
        const char *found = memmem(bytes, available, self->codec->magic, magic_length);
        sw_window_consume(self->input, found ? (size_t)(found - bytes) : available - magic_length + 1);
        if (found)
            return true;
    }
}

/* Steps over the zeros with which tar pads what it compresses. False if the input stops first. */
static bool skip_padding(frame_decoder *self)
{
    size_t available;
    while (true) {
        const char *bytes = sw_window_peek(self->input, FRAME_HEAD, &available);
        if (available == 0 || *bytes != 0)
            return available > 0;
        sw_window_consume(self->input, 1);
    }
}

static sw_read_result report_damage(frame_decoder *self, sw_error *error)
{
    self->place = LOST;
    return sw_gap(error, SW_ERROR_INPUT, "the %s frame at byte %" PRId64 " is damaged (%s)", self->codec->name,
                  self->frame_offset, g_steal_pointer(&self->damage));
}

static sw_read_result report_stop(frame_decoder *self, sw_error *error)
{
    bool is_cut = self->place == IN_FRAME;
    self->place = LOST;
    if (sw_window_pass(self->input, error) == SW_READ_GAP)
        return SW_READ_GAP;
    return is_cut ? sw_gap(error, SW_ERROR_INPUT, "cut off inside a %s frame", self->codec->name) : SW_READ_END;
}

/* Decodes what is in hand. False if that gives nothing and the input has stopped. */
static bool advance(frame_decoder *self, char *output, size_t capacity, size_t *length)
{
    if (self->place != IN_FRAME) {
        if ((self->place == LOST && !find_frame(self)) || !skip_padding(self))
            return false;
        self->codec->start_frame(self->state);
        self->frame_offset = sw_window_offset(self->input);
        self->place = IN_FRAME;
    }
    frame_step step = {.output = output, .capacity = capacity};
    step.input = sw_window_peek(self->input, 1, &step.available);
    self->damage = self->codec->decode(self->state, &step);
    sw_window_consume(self->input, step.consumed);
    *length += step.produced;
    if (self->damage && sw_window_offset(self->input) == self->frame_offset)
        sw_window_consume(self->input, 1);
    if (step.ended_frame)
        self->place = BETWEEN_FRAMES;
    return step.available || step.produced || step.ended_frame || self->damage;
}

static sw_read_result read_frames(sw_stream *stream, char *buffer, size_t capacity, size_t *length, sw_error *error)
{
    frame_decoder *self = (frame_decoder *)stream;
    *length = 0;
    while (*length < capacity && !self->damage && advance(self, buffer + *length, capacity - *length, length))
        continue;
    if (*length)
        return SW_READ_BYTES;
    return self->damage ? report_damage(self, error) : report_stop(self, error);
}

static void free_frames(sw_stream *stream)
{
    frame_decoder *self = (frame_decoder *)stream;
    self->codec->destroy(self->state);
    sw_window_free(self->input);
    g_free(self);
}

const sw_frame_codec *sw_frame_codec_of(const char *head, size_t length)
{
    if (length < 4)
        return NULL;
    /* pzstd starts with a frame that decoders skip. */
    bool is_skippable = (head[0] & 0xf0) == 0x50 && memcmp(head + 1, "\x2a\x4d\x18", 3) == 0;
    if (is_skippable || memcmp(head, ZSTD.magic, strlen(ZSTD.magic)) == 0)
        return &ZSTD;
    return memcmp(head, GZIP.magic, strlen(GZIP.magic)) == 0 ? &GZIP : NULL;
}

sw_stream *sw_frame_decoder_new(const sw_frame_codec *codec, sw_window *input)
{
    frame_decoder *self = g_new(frame_decoder, 1);
    *self = (frame_decoder){{read_frames, free_frames}, codec, codec->create(), input, BETWEEN_FRAMES, NULL, 0};
    return &self->stream;
}
