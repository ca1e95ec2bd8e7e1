/* One LZF block. liblzf copies a byte at a time, which made these logs more than twice as slow as any other. */
#ifndef SW_SOURCE_LZF_BLOCK_H
#define SW_SOURCE_LZF_BLOCK_H

#include <stdbool.h>
#include <stddef.h>

/* False unless the input gives exactly `size` bytes. */
bool sw_lzf_expand(const char *input, size_t input_size, char *output, size_t size);

#endif
