#ifndef SW_BASE_SORT_H
#define SW_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

/* Ascending. Several times as fast as qsort, which would cost more than parsing the tasks that the numbers come from.
 */
void sw_sort_numbers(int64_t *numbers, size_t count);

#endif
