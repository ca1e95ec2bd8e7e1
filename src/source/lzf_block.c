#include "source/lzf_block.h"

#include <stdint.h>
#include <string.h>

enum {
    STRIDE = 32,   /* also the longest literal run */
    LONG_MATCH = 7 /* in a control byte's top three bits: the length goes on in the next byte */
};

/* May write up to a stride more than `length`, within `room`. */
static void copy_match(char *to, size_t distance, size_t length, size_t room)
{
    if (distance >= STRIDE && room >= length + STRIDE) {
        for (size_t at = 0; at < length; at += STRIDE)
            memcpy(to + at, to + at - distance, STRIDE);
    } else {
        for (char *end = to + length; to < end; to++)
            *to = *(to - distance);
    }
}

bool sw_lzf_expand(const char *input, size_t input_size, char *output, size_t size)
{
    const uint8_t *from = (const uint8_t *)input, *end = from + input_size;
    size_t done = 0;
    while (from < end) {
        size_t control = *from++, length = control >> 5, left = (size_t)(end - from), room = size - done;
        if (length == 0) {
            length = control + 1;
            if (left >= STRIDE && room >= STRIDE)
                memcpy(output + done, from, STRIDE);
            else if (length <= left && length <= room)
                memcpy(output + done, from, length);
            else
                return false;
            from += length;
        } else {
            if (left < (length == LONG_MATCH ? 2U : 1U))
                return false;
            length += 2 + (length == LONG_MATCH ? *from++ : 0U);
            size_t distance = ((control & 31) << 8) + *from++ + 1;
            if (distance > done || length > room)
                return false;
            copy_match(output + done, distance, length, room);
        }
        done += length;
    }
    return size > 0 && done == size;
}
