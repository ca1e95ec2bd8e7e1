#include "base/error_text.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define ABORTED                                                                                                        \
    "Job aborted due to stage failure: Task 0 in stage 5.0 failed 4 times, most recent failure: "                      \
    "Lost task 0.3 in stage 5.0 (TID 19) (worker executor 1): "

static void the_headline_is_the_root_cause(void **state G_GNUC_UNUSED)
{
    static const char *const pairs[][2] = {
        {"", ""},
        {"Job 7 cancelled", "Job 7 cancelled"},
        {ABORTED "java.io.IOException: disk (full): /tmp\n\tat a.B.c(B.java:1)",
         "java.io.IOException: disk (full): /tmp"},
        {ABORTED "Outer: a\n\tat x\nCaused by: Middle: b\n\tat y\nCaused by: Inner: c\n\t... 3 more", "Inner: c"},
        {ABORTED
         "PythonException: Traceback (most recent call last):\n  File \"a.py\", line 1\n    f()\nKeyError: 'x'\n",
         "KeyError: 'x'"},
        {ABORTED "ExecutorLostFailure (executor 1 exited) Reason: Container killed", "Container killed"},
        {"SQLException: load failed:\nInvalid digit\n\tat x", "SQLException: load failed: Invalid digit"},
        {"Failure:\n\tat x", "Failure:"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autofree char *headline = sw_error_headline(pairs[i][0]);
        assert_string_equal(headline, pairs[i][1]);
    }
}

static void repeats_differ_only_in_numbers_and_paths(void **state G_GNUC_UNUSED)
{
    g_autofree char *first = sw_error_kind("NotFound: /data/a is missing for order 7");
    g_autofree char *repeat = sw_error_kind(ABORTED "NotFound: /data/b is missing for order 123\n\tat x");
    g_autofree char *other = sw_error_kind("NotFound: /data/a is locked for order 7");
    assert_string_equal(first, repeat);
    assert_string_not_equal(first, other);
}

static void folding_keeps_messages_and_the_users_frames(void **state G_GNUC_UNUSED)
{
    g_autofree char *folded = sw_error_folded("A: a\n\tat java.X\n\tat scala.Y\n\tat java.Z\n\tat com.shop.Job\n"
                                              "Caused by: B: b\nmore of b\n\tat java.W\n\t... 4 more");
    assert_string_equal(folded, "A: a\n\tat java.X\n\t... 2 frames of Spark and the JVM\n\tat com.shop.Job\n"
                                "Caused by: B: b\nmore of b\n\tat java.W\n");
}

static void errors_in_json_are_put_in_words(void **state G_GNUC_UNUSED)
{
    g_autofree char *legacy = sw_error_from_json(
        "{\n\"errorClass\" : \"LEGACY\", \"messageParameters\" : {\"message\" : \"A: a\\n\\tat x\"}}");
    g_autofree char *classed =
        sw_error_from_json("{\"errorClass\":\"PATH_ALREADY_EXISTS\",\"messageParameters\":{\"outputPath\":\"/a\"}}");
    assert_string_equal(legacy, "A: a\n\tat x");
    assert_string_equal(classed, "[PATH_ALREADY_EXISTS] outputPath: /a");
    assert_null(sw_error_from_json("{not JSON"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_in_json_are_put_in_words),
        cmocka_unit_test(the_headline_is_the_root_cause),
        cmocka_unit_test(repeats_differ_only_in_numbers_and_paths),
        cmocka_unit_test(folding_keeps_messages_and_the_users_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
