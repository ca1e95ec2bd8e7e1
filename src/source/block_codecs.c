/*
 * The streams of Spark's Java codecs: lz4-java's LZ4Block, xerial's Snappy and ning's LZF. Each is a row of blocks that
 * stand alone, so after damage decoding resumes at the next block that is sound.
 */
#include "source/codec.h"

#include "source/libsnappy.h"
#include "source/lzf_block.h"

#include <inttypes.h>
#include <lz4.h>
#include <string.h>
#include <xxhash.h>

enum {
    LONGEST_HEADER = 21,
    MAX_FAILED_BLOCKS = 1000, /* bounds the search for a sound block, each try of which may decode a large one */
};

static const char LZ4_MAGIC[] = "LZ4Block";
static const char SNAPPY_MAGIC[] = "\x82SNAPPY";

typedef struct {
    size_t header_size, stored_size, plain_size;
    bool is_compressed;
    uint32_t checksum;
} block;

struct sw_block_codec {
    const char *name;
    bool has_end_mark; /* an empty block closes the stream */
    /* `bytes` holds LONGEST_HEADER, padded with zeros where the input stops. False if they start no block. */
    bool (*parse)(const uint8_t *bytes, block *block);
    /* False unless the input gives exactly `size` bytes. */
    bool (*expand)(const char *input, size_t input_size, char *output, size_t size);
    uint32_t (*checksum)(const char *bytes, size_t size);
    /* For a library that is not linked: NULL, or why it cannot be had. */
    const char *(*load)(void);
};

static uint32_t little_endian(const uint8_t *bytes)
{
    return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static uint32_t big_endian(const uint8_t *bytes, int count)
{
    uint32_t number = 0;
    for (int i = 0; i < count; i++)
        number = number << 8 | bytes[i];
    return number;
}

static bool parse_lz4(const uint8_t *bytes, block *found)
{
    int method = bytes[8] >> 4;
    size_t largest = (size_t)1 << (10 + (bytes[8] & 15));
    *found = (block){21, little_endian(bytes + 9), little_endian(bytes + 13), method == 2, little_endian(bytes + 17)};
    if (memcmp(bytes, LZ4_MAGIC, 8) != 0 || found->plain_size > largest)
        return false;
    if (method == 1)
        return found->stored_size == found->plain_size;
    return method == 2 && found->plain_size && found->stored_size <= (size_t)LZ4_compressBound((int)found->plain_size);
}

static bool expand_lz4(const char *input, size_t input_size, char *output, size_t size)
{
    return LZ4_decompress_safe(input, output, (int)input_size, (int)size) == (int)size;
}

static uint32_t checksum_lz4(const char *bytes, size_t size)
{
    return size ? XXH32(bytes, size, 0x9747b28c) & 0x0fffffff : 0;
}

static bool parse_snappy(const uint8_t *bytes, block *found)
{
    /* The stream's own header counts as an empty block, since streams may be joined. */
    if (memcmp(bytes, SNAPPY_MAGIC, sizeof SNAPPY_MAGIC) == 0) {
        *found = (block){.header_size = 16};
        return true;
    }
    size_t stored = big_endian(bytes, 4), plain = 0, digits = 0;
    do
        plain |= (size_t)(bytes[4 + digits] & 127) << (7 * digits);
    while (bytes[4 + digits++] & 128 && digits < 5);
    *found = (block){4, stored, plain, true, 0};
    /* With no magic number, only Snappy's best and worst ratios tell a header from noise. */
    return stored >= digits && plain <= MIN(SW_MAX_BLOCK_SIZE, stored * 22) && stored <= 32 + plain + plain / 6;
}

static bool parse_lzf(const uint8_t *bytes, block *found)
{
    bool is_compressed = bytes[2] == 1;
    size_t stored = big_endian(bytes + 3, 2);
    *found =
        is_compressed ? (block){7, stored, big_endian(bytes + 5, 2), true, 0} : (block){5, stored, stored, false, 0};
    return bytes[0] == 'Z' && bytes[1] == 'V' && bytes[2] <= 1 && (stored || !is_compressed);
}

static const sw_block_codec LZ4 = {"lz4", true, parse_lz4, expand_lz4, checksum_lz4, NULL};
static const sw_block_codec SNAPPY = {"snappy", false, parse_snappy, sw_snappy_expand, NULL, sw_snappy_load};
static const sw_block_codec LZF = {"lzf", false, parse_lzf, sw_lzf_expand, NULL, NULL};

typedef struct {
    sw_stream stream;
    const sw_block_codec *codec;
    sw_window *input;
    const char *lacking; /* why the codec cannot be loaded, until that is reported */
    GByteArray *spill;   /* a block that the reader had no room for */
    size_t spill_start;
    bool is_lost;   /* looking for a sound block */
    bool is_closed; /* the last block was an end mark */
    int failed_blocks;
    enum {
        NO_TROUBLE,
        DAMAGED,
        CUT
    } trouble; /* met, and not yet reported */
    int64_t trouble_offset;
} block_decoder;

/* Moves one byte on, from where the search for a sound block starts or continues. */
static void lose_place(block_decoder *self, bool is_cut)
{
    if (!self->is_lost) {
        self->trouble = is_cut ? CUT : DAMAGED;
        self->trouble_offset = sw_window_offset(self->input);
    }
    self->is_lost = true;
    sw_window_consume(self->input, 1);
}

/* Moves to the next header. False if trouble or the input's stop comes first. */
static bool find_block(block_decoder *self, block *found)
{
    while (!self->trouble && self->failed_blocks < MAX_FAILED_BLOCKS) {
        size_t available;
        const char *bytes = sw_window_peek(self->input, LONGEST_HEADER, &available);
        if (available == 0)
            return false;
        uint8_t header[LONGEST_HEADER] = {0};
        memcpy(header, bytes, MIN(available, sizeof header));
        if (self->codec->parse(header, found) && found->header_size <= available)
            return true;
        lose_place(self, available < sizeof header);
    }
    return false;
}

static bool expand_block(const sw_block_codec *codec, const block *found, const char *input, char *output)
{
    if (found->is_compressed && !codec->expand(input, found->stored_size, output, found->plain_size))
        return false;
    if (!found->is_compressed)
        memcpy(output, input, found->plain_size);
    return !codec->checksum || codec->checksum(output, found->plain_size) == found->checksum;
}

/* Returns how many bytes it put in `output`, which has room for the block. */
static size_t decode_block(block_decoder *self, const block *found, char *output)
{
    size_t available, whole = found->header_size + found->stored_size;
    const char *input = sw_window_peek(self->input, whole, &available) + found->header_size;
    if (available < whole || !expand_block(self->codec, found, input, output)) {
        self->failed_blocks++;
        lose_place(self, available < whole);
        return 0;
    }
    sw_window_consume(self->input, whole);
    self->is_lost = false;
    self->is_closed = found->plain_size == 0;
    return found->plain_size;
}

static size_t drain_spill(block_decoder *self, char *buffer, size_t capacity)
{
    size_t count = MIN(capacity, self->spill->len - self->spill_start);
    if (count)
        memcpy(buffer, self->spill->data + self->spill_start, count);
    self->spill_start += count;
    return count;
}

static sw_read_result report(block_decoder *self, sw_error *error)
{
    const char *name = self->codec->name;
    bool is_damaged = self->trouble == DAMAGED;
    bool is_cut = self->trouble == CUT || (self->codec->has_end_mark && !self->is_closed && !self->is_lost);
    self->trouble = NO_TROUBLE;
    self->is_lost = true;
    if (is_damaged)
        return sw_gap(error, SW_ERROR_INPUT, "the %s block at byte %" PRId64 " is damaged", name, self->trouble_offset);
    if (self->failed_blocks >= MAX_FAILED_BLOCKS)
        return SW_READ_END;
    if (is_cut && self->input->next == SW_READ_END)
        return sw_gap(error, SW_ERROR_INPUT, "cut off before the end of its %s stream", name);
    return sw_window_pass(self->input, error);
}

static sw_read_result read_blocks(sw_stream *stream, char *buffer, size_t capacity, size_t *length, sw_error *error)
{
    block_decoder *self = (block_decoder *)stream;
    *length = drain_spill(self, buffer, capacity);
    block found;
    while (*length < capacity && find_block(self, &found)) {
        if (found.plain_size <= capacity - *length) {
            *length += decode_block(self, &found, buffer + *length);
        } else if (*length) {
            break;
        } else {
            g_byte_array_set_size(self->spill, (guint)found.plain_size);
            g_byte_array_set_size(self->spill, (guint)decode_block(self, &found, (char *)self->spill->data));
            self->spill_start = 0;
            *length = drain_spill(self, buffer, capacity);
        }
    }
    return *length ? SW_READ_BYTES : report(self, error);
}

static sw_read_result report_no_library(sw_stream *stream, char *buffer G_GNUC_UNUSED, size_t capacity G_GNUC_UNUSED,
                                        size_t *length G_GNUC_UNUSED, sw_error *error)
{
    const char *cause = g_steal_pointer(&((block_decoder *)stream)->lacking);
    return cause ? sw_gap(error, SW_ERROR_IO, "%s", cause) : SW_READ_END;
}

static void free_blocks(sw_stream *stream)
{
    block_decoder *self = (block_decoder *)stream;
    g_byte_array_unref(self->spill);
    sw_window_free(self->input);
    g_free(self);
}

const sw_block_codec *sw_block_codec_of(const char *head, size_t length)
{
    if (length >= 8 && memcmp(head, LZ4_MAGIC, 8) == 0)
        return &LZ4;
    if (length >= sizeof SNAPPY_MAGIC && memcmp(head, SNAPPY_MAGIC, sizeof SNAPPY_MAGIC) == 0)
        return &SNAPPY;
    return length >= 3 && head[0] == 'Z' && head[1] == 'V' && (uint8_t)head[2] <= 1 ? &LZF : NULL;
}

sw_stream *sw_block_decoder_new(const sw_block_codec *codec, sw_window *input)
{
    block_decoder *self = g_new(block_decoder, 1);
    const char *lacking = codec->load ? codec->load() : NULL;
    *self = (block_decoder){
        {lacking ? report_no_library : read_blocks, free_blocks}, codec, input, lacking, .spill = g_byte_array_new()};
    return &self->stream;
}
