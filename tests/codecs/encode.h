/* Spark's codecs the other way round, built on each one's own library. For tests and benchmarks. */
#ifndef SW_TESTS_ENCODE_H
#define SW_TESTS_ENCODE_H

#include <glib.h>

/* `codec` is lz4, snappy, lzf, gzip or zstd. The last two get a frame for each block. */
GByteArray *encode(const char *codec, const void *plain, size_t size, size_t block_size);

#endif
