#include "base/sort.h"

#include <glib.h>
#include <string.h>

enum {
    FEW = 48
};

static void insertion_sort(int64_t *numbers, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        int64_t number = numbers[i];
        size_t at = i;
        for (; at > 0 && numbers[at - 1] > number; at--)
            numbers[at] = numbers[at - 1];
        numbers[at] = number;
    }
}

/* A radix sort over only the bytes in which the numbers differ from the least. */
void sw_sort_numbers(int64_t *numbers, size_t count)
{
    if (count <= FEW) {
        insertion_sort(numbers, count);
        return;
    }
    int64_t least = numbers[0], most = numbers[0];
    for (size_t i = 1; i < count; i++) {
        least = MIN(least, numbers[i]);
        most = MAX(most, numbers[i]);
    }
    uint64_t range = (uint64_t)most - (uint64_t)least;
    g_autofree int64_t *spare = g_new(int64_t, count);
    int64_t *from = numbers, *to = spare;
    for (int shift = 0; shift < 64 && range >> shift; shift += 8) {
        size_t starts[257] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(((uint64_t)from[i] - (uint64_t)least) >> shift & 255) + 1]++;
        for (int digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[starts[((uint64_t)from[i] - (uint64_t)least) >> shift & 255]++] = from[i];
        int64_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != numbers)
        memcpy(numbers, from, count * sizeof *numbers);
}
