#include "../codecs/decode.h"
#include "../codecs/encode.h"
#include "source/lzf_block.h"

#include <lzf.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

enum {
    BLOCK = 1024,
    LONGEST_MAGIC = 8
};

static const struct {
    const char *name;
    bool has_checksum, has_end_mark;
} CODECS[] = {
    {"lz4", true, true}, {"snappy", false, false}, {"lzf", false, false}, {"gzip", true, false}, {"zstd", false, false},
};

/* Text, then noise that no codec can shrink and so stores as it is. */
static GString *sample(size_t size)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    while (text->len < size * 2 / 3)
        g_string_append_printf(text, "{\"Event\":\"SparkListenerTaskEnd\",\"Task ID\":%u}\n", g_rand_int(chance));
    while (text->len < size)
        g_string_append_c(text, (char)g_rand_int(chance));
    return text;
}

static void any_size_of_block_and_of_read(void **state G_GNUC_UNUSED)
{
    static const size_t sizes[][2] = {{BLOCK, 1}, {BLOCK, 7}, {32768, 4099}, {1 << 20, 1}, {1 << 20, SIZE_MAX}};
    g_autoptr(GString) plain = sample(200000);
    for (size_t codec = 0; codec < G_N_ELEMENTS(CODECS); codec++) {
        for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
            g_autoptr(GByteArray) stored = encode(CODECS[codec].name, plain->str, plain->len, sizes[i][0]);
            int gaps;
            g_autoptr(GString) decoded = decode(stored->data, stored->len, sizes[i][1], SIZE_MAX, &gaps);
            assert_int_equal(gaps, 0);
            assert_true(g_string_equal(decoded, plain));
        }
    }
}

static void a_cut_gives_a_prefix_and_shows_unless_between_blocks(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) plain = sample((size_t)3 * BLOCK);
    for (size_t codec = 0; codec < G_N_ELEMENTS(CODECS); codec++) {
        g_autoptr(GByteArray) stored = encode(CODECS[codec].name, plain->str, plain->len, BLOCK);
        size_t silent_cuts = 0, longest = 0;
        for (size_t cut = LONGEST_MAGIC; cut < stored->len; cut++) {
            int gaps;
            g_autoptr(GString) decoded = decode(stored->data, cut, SIZE_MAX, SIZE_MAX, &gaps);
            assert_in_range(decoded->len, longest, plain->len);
            assert_memory_equal(decoded->str, plain->str, decoded->len);
            assert_true(gaps || decoded->len % BLOCK == 0);
            silent_cuts += gaps == 0;
            longest = decoded->len;
        }
        assert_in_range(silent_cuts, 0, CODECS[codec].has_end_mark ? 0 : 3);
        assert_true(longest >= (size_t)2 * BLOCK);
    }
}

static void a_checksum_lets_no_changed_byte_through(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) plain = sample((size_t)3 * BLOCK);
    for (size_t codec = 0; codec < G_N_ELEMENTS(CODECS); codec++) {
        g_autoptr(GByteArray) stored = encode(CODECS[codec].name, plain->str, plain->len, BLOCK);
        for (size_t at = LONGEST_MAGIC; CODECS[codec].has_checksum && at < stored->len; at++) {
            int gaps;
            stored->data[at] ^= 0x55;
            g_autoptr(GString) decoded = decode(stored->data, stored->len, SIZE_MAX, SIZE_MAX, &gaps);
            stored->data[at] ^= 0x55;
            assert_true(gaps || g_string_equal(decoded, plain));
        }
    }
}

static bool expands_as_liblzf_does(const char *packed, unsigned packed_size, unsigned size)
{
    g_autofree char *input = g_memdup2(packed, packed_size);
    g_autofree char *ours = g_malloc(size);
    g_autofree char *theirs = g_malloc(size);
    bool is_sound = lzf_decompress(input, packed_size, theirs, size) == size;
    assert_int_equal(sw_lzf_expand(input, packed_size, ours, size), is_sound);
    if (is_sound)
        assert_memory_equal(ours, theirs, size);
    return is_sound;
}

static void an_lzf_block_with_any_cut_or_changed_byte_reads_as_in_liblzf(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) plain = sample(BLOCK / 2);
    g_string_append_printf(plain, "%400s%.200s", "", plain->str);
    char packed[2 * BLOCK];
    unsigned size = (unsigned)plain->len, packed_size = lzf_compress(plain->str, size, packed, sizeof packed);
    assert_true(expands_as_liblzf_does(packed, packed_size, size));
    for (unsigned at = 1; at < packed_size; at++) {
        assert_false(expands_as_liblzf_does(packed, at, size));
        assert_false(expands_as_liblzf_does(packed, packed_size, size - at));
        for (int bit = 0; bit < 8; bit++) {
            packed[at] = (char)(packed[at] ^ 1 << bit);
            expands_as_liblzf_does(packed, packed_size, size);
            packed[at] = (char)(packed[at] ^ 1 << bit);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_size_of_block_and_of_read),
        cmocka_unit_test(a_cut_gives_a_prefix_and_shows_unless_between_blocks),
        cmocka_unit_test(a_checksum_lets_no_changed_byte_through),
        cmocka_unit_test(an_lzf_block_with_any_cut_or_changed_byte_reads_as_in_liblzf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
