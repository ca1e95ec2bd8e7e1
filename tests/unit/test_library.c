#include <glib/gstdio.h>
#include <pthread.h>
#include <setjmp.h>
#include <sparkwright/check.h>
#include <sparkwright/explain.h>
#include <sparkwright/ingest.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

static void a_judged_store_can_be_read_through_a_new_handle(void **state G_GNUC_UNUSED)
{
    sw_error error;
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    const char *log = "fixtures/cases/spark-3.5.5/slow-skew/logs";
    sw_config *config = NULL;
    sw_store *store = NULL;
    sw_ingest_summary read = {0};
    assert_int_equal(sw_config_load(NULL, NULL, &config, &error), SW_OK);
    assert_int_equal(sw_store_open(path, SW_STORE_CREATE, &store, &error), SW_OK);
    assert_int_equal(sw_ingest(store, &log, 1, &(sw_ingest_options){0}, &read, &error), SW_OK);
    assert_int_equal(sw_judge(&store, config, &error), SW_OK);
    sw_store_close(store);
    sw_config_free(config);

    g_autofree char *json = NULL;
    assert_int_equal(sw_store_open(path, SW_STORE_READ, &store, &error), SW_OK);
    assert_int_equal(sw_explain(store, read.run_ids[0], &json, &error), SW_OK);
    assert_non_null(strstr(json, "task-skew"));
    sw_store_close(store);
    sw_ingest_summary_clear(&read);
    g_remove(path);
}

typedef struct {
    pthread_t caller;
    int on_caller, elsewhere;
} problem_count;

static void count_problem(const char *message G_GNUC_UNUSED, void *context)
{
    problem_count *count = context;
    ++*(pthread_equal(pthread_self(), count->caller) ? &count->on_caller : &count->elsewhere);
}

static void every_problem_is_reported_on_the_calling_thread(void **state G_GNUC_UNUSED)
{
    const char *logs[] = {"fixtures/no-such-log", "fixtures/cases/spark-3.5.5", "fixtures/nor-this"};
    problem_count count = {.caller = pthread_self()};
    sw_ingest_options options = {.threads = 4, .on_problem = count_problem, .context = &count};
    sw_error error;
    sw_store *store = NULL;
    sw_ingest_summary read = {0};
    assert_int_equal(sw_store_open(NULL, SW_STORE_CREATE, &store, &error), SW_OK);
    assert_int_equal(sw_ingest(store, logs, G_N_ELEMENTS(logs), &options, &read, &error), SW_OK);
    assert_int_equal(read.logs_unreadable, 2);
    assert_int_equal(count.on_caller, read.logs_unreadable + read.runs_incomplete);
    assert_int_equal(count.elsewhere, 0);
    sw_store_close(store);
    sw_ingest_summary_clear(&read);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_judged_store_can_be_read_through_a_new_handle),
                                       cmocka_unit_test(every_problem_is_reported_on_the_calling_thread)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
