/* The SQL, rules and templates that the build puts inside the program: every file in src/, rules/ and reports/ but C.
 */
#ifndef SW_BASE_EMBEDDED_H
#define SW_BASE_EMBEDDED_H

#include <stddef.h>

typedef struct {
    const char *path; /* from the project's root */
    const char *text;
} sw_embedded_file;

/* Sorted by path. */
extern const sw_embedded_file sw_embedded_files[];
extern const size_t sw_embedded_count;

/* The text of a file, or NULL. */
const char *sw_embedded(const char *path);

/* The files whose paths start with `prefix`, which are adjacent. */
const sw_embedded_file *sw_embedded_under(const char *prefix, size_t *count);

#endif
