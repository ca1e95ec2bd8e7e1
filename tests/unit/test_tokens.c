/* Both parsers share these, so comparing the two would not show a fault in them. */
#include "base/json_tree.h"
#include "ingest/parse/blocks.h"
#include "ingest/parse/tokens.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void numbers_of_every_length_are_read_exactly(void **state G_GNUC_UNUSED)
{
    static const char *const lines[] = {"918273645546372819999999999", "999999999999999999,\"next\":1",
                                        "100000000000000000}        "};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        for (size_t length = 1; length <= 18; length++) {
            g_autofree char *digits = g_strndup(lines[i], length);
            assert_int_equal(sw_number_from_line(lines[i], length), g_ascii_strtoll(digits, NULL, 10));
        }
    }
}

static void any_other_byte_makes_it_no_whole_number(void **state G_GNUC_UNUSED)
{
    for (size_t place = 0; place < 12; place++) {
        for (int byte = 1; byte < 256; byte++) {
            char line[24] = "123456789012";
            line[place] = (char)byte;
            assert_int_equal(sw_number_from_line(line, 12), sw_number_from_text(line, 12));
        }
    }
    assert_int_equal(sw_number_from_line("-15.9,         ", 5), -15);
    assert_int_equal(sw_number_from_line("12 ms,         ", 5), SW_UNKNOWN);
}

static void escapes_are_undone_as_yajl_does_at_any_place_in_a_block(void **state G_GNUC_UNUSED)
{
    static const char *const escapes[] = {"\\n", "\\\\", "\\\"", "\\\\\\\\n", "\\u00e9", "\\ud83d\\ude00", "\\/"};
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++) {
        for (int before = 0; before <= 2 * SW_BLOCK; before++) {
            for (int after = 0; after <= SW_BLOCK + 1; after++) {
                g_autofree char *json = g_strdup_printf("[\"%*s%s%*s\"]", before, "", escapes[i], after, "");
                g_autoptr(sw_tree) tree = sw_tree_parse(json);
                size_t length = strlen(json) - strlen("[\"\"]");
                g_autofree char *text = g_malloc(length + 1);
                assert_string_equal(sw_unescape(text, json + 2, length), tree->u.array.values[0]->u.string);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_of_every_length_are_read_exactly),
        cmocka_unit_test(any_other_byte_makes_it_no_whole_number),
        cmocka_unit_test(escapes_are_undone_as_yajl_does_at_any_place_in_a_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
