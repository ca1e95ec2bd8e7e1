/* Tests on sixteen bytes at once, each giving one bit for each byte. */
#ifndef SW_INGEST_BLOCKS_H
#define SW_INGEST_BLOCKS_H

#include <glib.h>
#include <stdint.h>
#include <string.h>

/* Text that is tested in blocks is followed by this many readable bytes. */
enum {
    SW_BLOCK = 16,
    SW_BLOCK_PADDING = 2 * SW_BLOCK
};

typedef unsigned char sw_block __attribute__((vector_size(SW_BLOCK)));
typedef char sw_block_flags __attribute__((vector_size(SW_BLOCK)));

static inline sw_block sw_block_at(const char *bytes)
{
    sw_block block;
    memcpy(&block, bytes, sizeof block);
    return block;
}

/* The first byte gives the lowest bit. */
static inline uint64_t sw_block_bits(sw_block_flags flags)
{
#ifdef __SSE2__
    return (uint64_t)__builtin_ia32_pmovmskb128(flags);
#else
    uint64_t halves[2];
    memcpy(halves, &flags, sizeof halves);
    const uint64_t high_bits = 0x8080808080808080, gather = 0x0002040810204081;
    return (GUINT64_FROM_LE(halves[0]) & high_bits) * gather >> 56 |
           ((GUINT64_FROM_LE(halves[1]) & high_bits) * gather >> 56) << 8;
#endif
}

static inline uint64_t sw_block_equal_bytes(const char *a, const char *b)
{
    return sw_block_bits((sw_block_flags)(sw_block_at(a) == sw_block_at(b)));
}

/* The bytes that end a plain stretch of a JSON string. */
static inline uint64_t sw_block_special_bytes(const char *text)
{
    sw_block block = sw_block_at(text);
    return sw_block_bits((sw_block_flags)((block == '"') | (block == '\\') | (block < 0x20)));
}

#endif
