/* Through printf, figures were a tenth of the time for a log of many small queries. */
#ifndef SW_BASE_FIGURE_H
#define SW_BASE_FIGURE_H

#include <stdint.h>

#define SW_FIGURE_BYTES 20

/* Writes a figure in decimal, with no NUL, and returns its end. */
static inline char *sw_put_figure(char *to, int64_t figure)
{
    uint64_t left = figure < 0 ? -(uint64_t)figure : (uint64_t)figure;
    if (figure < 0)
        *to++ = '-';
    char *end = to + 1;
    for (uint64_t more = left; more >= 10; more /= 10)
        end++;
    for (char *digit = end; digit > to; left /= 10)
        *--digit = (char)('0' + left % 10);
    return end;
}

#endif
