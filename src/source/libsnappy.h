/* libsnappy, loaded when a log needs it. Linked, it would bring the C++ library to every start: 0.6 ms of 10. */
#ifndef SW_SOURCE_LIBSNAPPY_H
#define SW_SOURCE_LIBSNAPPY_H

#include <stdbool.h>
#include <stddef.h>

/* Returns NULL, or why the library cannot be had. It stays loaded. */
const char *sw_snappy_load(void);

/* Call it only after a load that succeeded. */
bool sw_snappy_expand(const char *input, size_t input_size, char *output, size_t size);

#endif
