/*
 * A tournament tree, since a simulation spends most of its time here: the path from a leaf is known beforehand, so it
 * is several times as fast as a heap. A key is the bits of a time, which sort as the time does, with the number of its
 * leaf in place of the lowest ones.
 */
#include "model/slots.h"

#include <math.h>

typedef union {
    double time;
    uint64_t bits;
} key;

static void set_leaf(sw_slots *slots, size_t leaf, double time)
{
    uint64_t *tree = slots->tree;
    uint64_t least = ((key){time}.bits & ~(uint64_t)(slots->leaves - 1)) | leaf;
    size_t node = slots->leaves + leaf;
    for (; node > 1; node /= 2) {
        tree[node] = least;
        least = MIN(least, tree[node ^ 1]);
    }
    tree[1] = least;
}

static size_t first_leaf(const sw_slots *slots)
{
    return slots->tree[1] & (slots->leaves - 1);
}

void sw_slots_init(sw_slots *slots, size_t most)
{
    size_t leaves = (size_t)1 << g_bit_storage(most);
    *slots = (sw_slots){g_new(uint64_t, 2 * leaves), leaves, g_new(size_t, leaves), leaves};
    for (size_t i = 0; i < leaves; i++) {
        slots->tree[i] = slots->tree[leaves + i] = (key){INFINITY}.bits;
        slots->unused[i] = i;
    }
}

void sw_slots_clear(sw_slots *slots)
{
    g_free(slots->tree);
    g_free(slots->unused);
}

void sw_slots_resize(sw_slots *slots, size_t count)
{
    while (slots->leaves - slots->unused_count < count)
        set_leaf(slots, slots->unused[--slots->unused_count], 0);
    while (slots->leaves - slots->unused_count > count) {
        slots->unused[slots->unused_count++] = first_leaf(slots);
        sw_slots_take(slots, INFINITY);
    }
}

double sw_slots_free_at(const sw_slots *slots)
{
    return (key){.bits = slots->tree[1] - first_leaf(slots)}.time;
}

void sw_slots_take(sw_slots *slots, double end)
{
    set_leaf(slots, first_leaf(slots), end);
}
