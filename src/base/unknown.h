#ifndef SW_BASE_UNKNOWN_H
#define SW_BASE_UNKNOWN_H

#include <stdint.h>

/* A figure that the log does not give. It is NULL in the store. */
#define SW_UNKNOWN INT64_MIN

/* The sum of two figures; unknown if either is, or if it does not fit. */
static inline int64_t sw_sum(int64_t a, int64_t b)
{
    int64_t sum;
    return a == SW_UNKNOWN || b == SW_UNKNOWN || __builtin_add_overflow(a, b, &sum) ? SW_UNKNOWN : sum;
}

#endif
