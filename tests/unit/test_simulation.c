#include "model/simulation.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

/* On two slots: 1 s on the driver, four even tasks, 1 s more, three tasks of which the last is long, and 1 s more. */
static sw_workload two_stages(void)
{
    static const int32_t even[] = {1000, 1000, 1000, 1000};
    static const int32_t skewed[] = {1000, 1000, 8000};
    sw_workload workload = {.ended_at = 14000,
                            .capacity = {g_array_new(FALSE, FALSE, sizeof(sw_capacity_change)), 1, 1, 2},
                            .stages = g_array_new(FALSE, FALSE, sizeof(sw_replayed_stage))};
    g_array_append_vals(workload.capacity.changes, &(sw_capacity_change){0, 2}, 1);
    const sw_replayed_stage stages[] = {{0, 1000, 3000, 4000, even, 4}, {1, 4000, 13000, 10000, skewed, 3}};
    g_array_append_vals(workload.stages, stages, 2);
    return workload;
}

static int64_t duration_of(sw_scenario scenario)
{
    g_auto(sw_workload) workload = two_stages();
    return sw_simulate(&workload, &scenario).duration_ms;
}

static void an_unchanged_run_takes_what_it_took(void **state G_GNUC_UNUSED)
{
    g_auto(sw_workload) workload = two_stages();
    sw_outcome outcome = sw_simulate(&workload, &(sw_scenario){0});
    assert_int_equal(outcome.duration_ms, 14000);
    assert_int_equal(outcome.core_ms, 28000);
}

static void more_slots_help_only_down_to_the_longest_task(void **state G_GNUC_UNUSED)
{
    assert_int_equal(duration_of((sw_scenario){.peak_slots = 1}), 3000 + 4000 + 10000);
    assert_int_equal(duration_of((sw_scenario){.peak_slots = 4}), 3000 + 1000 + 8000);
    assert_int_equal(duration_of((sw_scenario){.peak_slots = 400}), 3000 + 1000 + 8000);
}

static void causes_are_taken_out(void **state G_GNUC_UNUSED)
{
    assert_int_equal(duration_of((sw_scenario){.changes = (sw_stage_change[]){{1, false}, {1, true}}}), 5000 + 5500);
    assert_int_equal(duration_of((sw_scenario){.changes = (sw_stage_change[]){{0.5, false}, {1, false}}}), 13000);
    assert_int_equal(duration_of((sw_scenario){.driver_ms_saved = 2000}), 12000);
}

static void a_late_executor_is_late_at_any_size(void **state G_GNUC_UNUSED)
{
    g_auto(sw_workload) workload = two_stages();
    g_array_index(workload.capacity.changes, sw_capacity_change, 0).at = 1500;
    assert_int_equal(sw_simulate(&workload, &(sw_scenario){.peak_slots = 4}).duration_ms, 3500 + 1000 + 8000);
}

/* The first stage holds one of the two slots for 4 s, and the second has one task of 10 s beside it. */
static void spread_work_fills_a_slot_that_comes_free(void **state G_GNUC_UNUSED)
{
    static const int32_t durations[] = {4000, 10000};
    g_auto(sw_workload) workload = two_stages();
    g_array_index(workload.stages, sw_replayed_stage, 0) = (sw_replayed_stage){0, 0, 4000, 4000, durations, 1};
    g_array_index(workload.stages, sw_replayed_stage, 1) = (sw_replayed_stage){1, 0, 10000, 10000, durations + 1, 1};
    workload.ended_at = 10000;
    sw_scenario spread = {.changes = (sw_stage_change[]){{1, false}, {1, true}}};
    assert_in_range(sw_simulate(&workload, &spread).duration_ms, 7500, 8000);
}

static void an_executor_that_goes_takes_no_more_tasks(void **state G_GNUC_UNUSED)
{
    g_auto(sw_workload) workload = two_stages();
    g_array_append_vals(workload.capacity.changes, &(sw_capacity_change){1500, -1}, 1);
    assert_int_equal(sw_simulate(&workload, &(sw_scenario){0}).duration_ms, 3000 + 3000 + 10000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unchanged_run_takes_what_it_took),
        cmocka_unit_test(more_slots_help_only_down_to_the_longest_task),
        cmocka_unit_test(causes_are_taken_out),
        cmocka_unit_test(a_late_executor_is_late_at_any_size),
        cmocka_unit_test(spread_work_fills_a_slot_that_comes_free),
        cmocka_unit_test(an_executor_that_goes_takes_no_more_tasks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
