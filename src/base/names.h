/* Comparing the names that people type with those that exist. */
#ifndef SW_BASE_NAMES_H
#define SW_BASE_NAMES_H

#include <stdbool.h>

/* The name, of those ended by NULL, that takes the fewest edits to reach; NULL if there are none. */
const char *sw_nearest_name(const char *typed, const char *const *names);

/* `unknown KIND "typed"; the nearest is "name"`. Free it with g_free. */
char *sw_unknown_name(const char *kind, const char *typed, const char *const *names);

/* The whole name, in any letter case; * stands for any text. */
bool sw_job_matches(const char *pattern, const char *name);

/* The whole name, the name without its scheme, or its last parts after a slash or a dot; * stands for any text. */
bool sw_target_matches(const char *pattern, const char *name);

/* A target's name as it is printed: a local path needs no scheme. */
const char *sw_target_label(const char *name);

#endif
