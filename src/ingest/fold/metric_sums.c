/* Every stage and query makes one of these small tables, and a GHashTable cost more to grow than to use. */
#include "ingest/fold/state.h"

enum {
    FIRST_CAPACITY = 64
};

static guint *slot_of(const sw_metric_sums *sums, int64_t id)
{
    guint mask = 2 * sums->capacity - 1;
    guint slot = (guint)((uint64_t)id * UINT64_C(0x9e3779b97f4a7c15) >> 32) & mask;
    while (sums->slots[slot] && sums->items[sums->slots[slot] - 1].id != id)
        slot = (slot + 1) & mask;
    return &sums->slots[slot];
}

static void grow(sw_metric_sums *sums)
{
    sums->capacity = MAX(2 * sums->capacity, FIRST_CAPACITY);
    sums->items = g_renew(sw_metric_sum, sums->items, sums->capacity);
    g_free(sums->slots);
    sums->slots = g_new0(guint, 2 * (size_t)sums->capacity);
    for (guint i = 0; i < sums->count; i++)
        *slot_of(sums, sums->items[i].id) = i + 1;
}

const sw_metric_sum *sw_metric_sum_find(const sw_metric_sums *sums, int64_t id)
{
    guint found = sums->count ? *slot_of(sums, id) : 0;
    return found ? &sums->items[found - 1] : NULL;
}

sw_metric_sum *sw_metric_sum_of(sw_metric_sums *sums, int64_t id)
{
    /* Each task of a stage reports its metrics in the same order. */
    if (sums->next < sums->count && sums->items[sums->next].id == id)
        return &sums->items[sums->next++];
    if (sums->count == sums->capacity)
        grow(sums);
    guint *slot = slot_of(sums, id);
    if (!*slot) {
        sums->items[sums->count] = (sw_metric_sum){id, 0, 0, SW_UNKNOWN};
        *slot = ++sums->count;
    }
    sums->next = *slot;
    return &sums->items[*slot - 1];
}

void sw_metric_sums_merge(sw_metric_sums *into, const sw_metric_sums *from, int64_t stage_id)
{
    for (guint i = 0; i < from->count; i++) {
        sw_metric_sum *sum = sw_metric_sum_of(into, from->items[i].id);
        sw_add(&sum->total, from->items[i].total);
        sw_raise(&sum->max, from->items[i].max);
        sw_raise(&sum->stage_id, stage_id);
    }
}

void sw_metric_sums_clear(sw_metric_sums *sums)
{
    g_free(sums->items);
    g_free(sums->slots);
    *sums = (sw_metric_sums){0};
}
