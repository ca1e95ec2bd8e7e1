#include "ingest/deliveries.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct {
    sw_deliveries *queue;
    int refills, handled;
    sw_delivery_kind last;
} slow_store;

/* Stands for workers that deliver as fast as the store takes. */
static void refill(const sw_delivery *delivery, void *context)
{
    slow_store *store = context;
    store->handled++;
    store->last = delivery->kind;
    if (store->refills-- > 0)
        sw_deliver(store->queue, (sw_delivery){.kind = SW_DELIVER_ROWS});
}

static void a_step_returns_though_the_queue_is_kept_filled(void **state G_GNUC_UNUSED)
{
    slow_store store = {.refills = 100};
    store.queue = sw_deliveries_new(refill, &store);
    sw_deliver(store.queue, (sw_delivery){.kind = SW_DELIVER_START});
    assert_true(sw_deliveries_step(store.queue));
    assert_int_equal(store.handled, 1);
    assert_int_equal(store.last, SW_DELIVER_START);

    sw_deliveries_drain(store.queue);
    assert_int_equal(store.handled, 101);
    assert_false(sw_deliveries_step(store.queue));
    assert_int_equal(store.last, SW_DELIVER_TICK);
    sw_deliveries_free(store.queue);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_step_returns_though_the_queue_is_kept_filled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
