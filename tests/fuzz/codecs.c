/* Any bytes decode without a fault, and the same however they arrive. What each codec encodes comes back. */
#include "../codecs/decode.h"
#include "../codecs/encode.h"
#include "source/codec.h"

#include <stdint.h>

enum {
    ENOUGH = 1 << 20
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int gaps, gaps_in_steps;
    g_autoptr(GString) whole = decode(data, size, SIZE_MAX, ENOUGH, &gaps);
    g_autoptr(GString) in_steps = decode(data, size, 1 + size % 13, ENOUGH, &gaps_in_steps);
    if (whole->len < ENOUGH && gaps == 0)
        g_assert(gaps_in_steps == 0 && g_string_equal(whole, in_steps));

    /* The brace keeps the text itself from being taken for a codec's. */
    static const char *const codecs[] = {"lz4", "snappy", "lzf"};
    g_autoptr(GString) text = g_string_append_len(g_string_new("{"), (const char *)data, (gssize)size);
    g_autoptr(GByteArray) stored = encode(codecs[size % 3], text->str, text->len, 64 + size % 1000);
    g_autoptr(GString) back = decode(stored->data, stored->len, SIZE_MAX, SIZE_MAX, &gaps);
    g_assert(gaps == 0 && g_string_equal(back, text));
    return 0;
}
