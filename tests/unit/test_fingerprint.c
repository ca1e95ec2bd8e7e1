#include "engine/fingerprint.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static bool are_one_target(const char *const pair[2])
{
    return g_str_equal(sw_fingerprint("rule", "job", pair[0], NULL).text,
                       sw_fingerprint("rule", "job", pair[1], NULL).text);
}

static void what_changes_from_run_to_run_is_left_out(void **state G_GNUC_UNUSED)
{
    static const char *const pairs[][2] = {
        {"s3://lake/orders/2026/01/31", "s3://lake/orders/2026/12/01"},
        {"s3://lake/orders_20260131T020000", "s3://lake/orders_20260201T031500"},
        {"s3://lake/2026/1/31/orders", "s3://lake/2026/12/1/orders"},
        {"s3://lake/orders_31-01-2026", "s3://lake/orders_01-02-2026"},
        {"s3://lake/orders_31Jan2026", "s3://lake/orders_1Feb2026"},
        {"s3://lake/2026-W05/orders", "s3://lake/2026-W06/orders"},
        {"s3://lake/year=2026/month=01/day=31/orders", "s3://lake/year=2027/month=2/day=1/orders"},
        {"s3://lake/2026-01-31T02%3A00%3A00/orders", "s3://lake/2026-02-01T03%3A15%3A09/orders"},
        {"s3://lake/20260131_020000_123456/orders", "s3://lake/20260201_031509_000871/orders"},
        {"s3://lake/1767225600.123456/orders", "s3://lake/1767312000.9/orders"},
        {"s3://ci/64ca733f5b3a64d16cd8ad58aad62eb07dc31c72/o", "s3://ci/0c42453799ad6ebd7e5944c80a9ccfc3abf51234/o"},
        {"file:/tmp/etl8812345671234567890/orders", "file:/tmp/etl407734567923456789/orders"},
        {"file:/tmp/etl.kqzvwx/orders", "file:/tmp/etl.B4o9gO/orders"},
        {"s3://lake/run=1767225600000/orders", "s3://lake/run=1767312000123/orders"},
        {"hdfs://nn/application_1767225600000_0042/out", "hdfs://nn/application_1767225699999_1043/out"},
        {"s3://stage/0b1c7a52-3f0e-4d2a-9c11-7e5d8a6b4f30/o", "s3://stage/f47ac10b-58cc-4372-a567-0e02b2c3d479/o"},
        {"file:/tmp/tmpk3x_9abq/orders", "file:/tmp/tmpzzyqwert/orders"},
        {"file:/tmp/tmpk3x_9abq", "file:/tmp/tmpzzyqwert"},
        {"file:/tmp/tmp.Bro49gOqwc/orders", "file:/var/tmp/tmp.aaaaaaaaaa/orders"},
        {"file:/tmp/etl-k3x_9abq/orders", "file:/tmp/etl-zzyqwert/orders"},
        {"file:/tmp/ci-1041/orders", "file:/tmp/ci-977/orders"},
        {"file:/home/ci/scratch/tmpk3x_9abq/orders", "file:/tmp/tmpzzyqwert/orders"},
        {"file:/work/junit8812345678901234/orders", "file:/work/junit-1200345678901299/orders"},
        {"file:/tmp/pytest-of-ci/pytest-0/popen-gw3/test_load0/orders",
         "file:/private/var/folders/x1/y2/T/pytest-of-dev/pytest-17/test_load0/orders"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (!are_one_target(pairs[i]))
            fail_msg("%s and %s differ", pairs[i][0], pairs[i][1]);
}

static void neighbours_stay_apart(void **state G_GNUC_UNUSED)
{
    static const char *const pairs[][2] = {
        {"s3://lake/orders_1", "s3://lake/orders_2"},
        {"s3://lake/store=1041/orders", "s3://lake/store=1042/orders"},
        {"s3://lake/store=104100/orders", "s3://lake/store=104200/orders"},
        {"s3://lake-123456789012/orders", "s3://lake-123456789013/orders"},
        {"s3://lake/shard_1_2026-01-31", "s3://lake/shard_2_2026-01-31"},
        {"s3://lake/shard_11_01_2026-01-31", "s3://lake/shard_12_01_2026-01-31"},
        {"s3://lake/shard_1/2026/01/31", "s3://lake/shard_2/2026/01/31"},
        {"s3://lake/orders_20260131_1", "s3://lake/orders_20260131_2"},
        {"s3://lake/orders_20260131", "s3://lake/refunds_20260131"},
        {"s3://lake/tmp/orders", "s3://mart/tmp/orders"},
        {"file:/tmp/lake/orders", "file:/tmp/mart/orders"},
        {"file:/tmp/orders_20260131", "file:/tmp/refunds_20260131"},
        {"file:/tmp/tmp_orders", "file:/tmp/tmp_stocks"},
        {"file:/tmp/daily_invoices", "file:/tmp/daily_sessions"},
        {"file:/tmp/tmpk3x_9abq/orders", "file:/tmp/tmpk3x_9abq/refunds"},
        {"file:/lake/tmp_orders1", "file:/lake/tmp_orders2"},
        {"mart.orders", "lake.orders"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (are_one_target(pairs[i]))
            fail_msg("%s and %s are taken for one", pairs[i][0], pairs[i][1]);
}

/* Baselines in users' repositories hold these. */
static void fingerprints_never_change(void **state G_GNUC_UNUSED)
{
    assert_string_equal(sw_fingerprint("task-skew", "orders_daily", NULL, "cases.py").text, "da27b5d1818cc637");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_changes_from_run_to_run_is_left_out),
        cmocka_unit_test(neighbours_stay_apart),
        cmocka_unit_test(fingerprints_never_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
