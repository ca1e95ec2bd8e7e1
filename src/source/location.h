#ifndef SW_SOURCE_LOCATION_H
#define SW_SOURCE_LOCATION_H

#include "source/file.h"

/* Appends the file or folder that the user means by each LOG argument. Nothing remote is contacted yet. */
void sw_locate(const char *const *locations, size_t count, GPtrArray *files);

#endif
