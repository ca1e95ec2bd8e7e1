/* The slots of a simulated cluster, and when each is next free. */
#ifndef SW_MODEL_SLOTS_H
#define SW_MODEL_SLOTS_H

#include <glib.h>
#include <stdint.h>

typedef struct {
    uint64_t *tree;
    size_t leaves;
    size_t *unused; /* leaves that hold no slot */
    size_t unused_count;
} sw_slots;

/* Starts with none, and has room for `most`. */
void sw_slots_init(sw_slots *slots, size_t most);
void sw_slots_clear(sw_slots *slots);

/* New slots are free at once. Those that are free first are the first to go. */
void sw_slots_resize(sw_slots *slots, size_t count);

/* Infinite if there is no slot. */
double sw_slots_free_at(const sw_slots *slots);

/* Keeps the slot that is free first busy until `end`. */
void sw_slots_take(sw_slots *slots, double end);

#endif
