#include "encode.h"

#include <lz4.h>
#include <lzf.h>
#include <snappy-c.h>
#include <stdint.h>
#include <string.h>
#include <xxhash.h>
#include <zlib.h>
#include <zstd.h>

static void put(GByteArray *out, const void *bytes, size_t size)
{
    g_byte_array_append(out, bytes, (guint)size);
}

static void put_lz4(GByteArray *out, const char *plain, size_t size, char *scratch, size_t room)
{
    size_t packed = (size_t)LZ4_compress_default(plain, scratch, (int)size, (int)room);
    size_t stored = MIN(packed, size);
    uint8_t token = (packed < size ? 0x20 : 0x10) | (size > 1024 ? g_bit_storage(size - 1) - 10 : 0);
    uint32_t words[] = {GUINT32_TO_LE(stored), GUINT32_TO_LE(size),
                        GUINT32_TO_LE(size ? XXH32(plain, size, 0x9747b28c) & 0x0fffffff : 0)};
    put(out, "LZ4Block", 8);
    put(out, &token, 1);
    put(out, words, sizeof words);
    put(out, packed < size ? scratch : plain, stored);
}

static void put_snappy(GByteArray *out, const char *plain, size_t size, char *scratch, size_t room)
{
    if (out->len == 0)
        put(out, "\x82SNAPPY\0\0\0\0\1\0\0\0\1", 16);
    snappy_compress(plain, size, scratch, &room);
    put(out, &(uint32_t){GUINT32_TO_BE(room)}, 4);
    put(out, scratch, room);
}

static void put_lzf(GByteArray *out, const char *plain, size_t size, char *scratch, size_t room G_GNUC_UNUSED)
{
    size_t packed = lzf_compress(plain, (unsigned)size, scratch, (unsigned)size - 1);
    uint8_t header[] = {'Z', 'V', packed > 0, packed >> 8, packed & 255};
    put(out, header, packed ? 5 : 3);
    put(out, (uint8_t[]){size >> 8, size & 255}, 2);
    put(out, packed ? scratch : plain, packed ? packed : size);
}

static void put_gzip(GByteArray *out, const char *plain, size_t size, char *scratch, size_t room)
{
    z_stream stream = {
        .next_in = (Bytef *)plain, .avail_in = (uInt)size, .next_out = (Bytef *)scratch, .avail_out = (uInt)room};
    deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    gz_header header = {.name = (Bytef *)"eventlog"};
    deflateSetHeader(&stream, &header);
    deflate(&stream, Z_FINISH);
    put(out, scratch, stream.total_out);
    deflateEnd(&stream);
}

static void put_zstd(GByteArray *out, const char *plain, size_t size, char *scratch, size_t room)
{
    put(out, scratch, ZSTD_compress(scratch, room, plain, size, 1));
}

GByteArray *encode(const char *codec, const void *plain, size_t size, size_t block_size)
{
    static const struct {
        const char *name;
        void (*put_block)(GByteArray *out, const char *plain, size_t size, char *scratch, size_t room);
    } codecs[] = {{"lz4", put_lz4}, {"snappy", put_snappy}, {"lzf", put_lzf}, {"gzip", put_gzip}, {"zstd", put_zstd}};
    size_t index = 0;
    while (index < G_N_ELEMENTS(codecs) && strcmp(codecs[index].name, codec) != 0)
        index++;
    if (index == G_N_ELEMENTS(codecs))
        g_error("no codec is called %s", codec);
    if (codecs[index].put_block == put_lzf)
        block_size = MIN(block_size, UINT16_MAX);

    GByteArray *out = g_byte_array_new();
    size_t room = 2 * MIN(block_size, size) + 1024;
    g_autofree char *scratch = g_malloc(room);
    for (size_t done = 0; done < size; done += block_size)
        codecs[index].put_block(out, (const char *)plain + done, MIN(block_size, size - done), scratch, room);
    if (codecs[index].put_block == put_lz4)
        put_lz4(out, "", 0, scratch, room);
    return out;
}
