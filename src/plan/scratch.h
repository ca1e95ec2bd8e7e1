/* Memory for reading one command: handed out in small pieces and taken back at once. */
#ifndef SW_PLAN_SCRATCH_H
#define SW_PLAN_SCRATCH_H

#include <glib.h>

typedef struct sw_scratch sw_scratch;

sw_scratch *sw_scratch_new(void);
void sw_scratch_clear(sw_scratch *scratch);
void sw_scratch_free(sw_scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_scratch, sw_scratch_free)

void *sw_scratch_alloc(sw_scratch *scratch, size_t size);
void *sw_scratch_copy(sw_scratch *scratch, const void *bytes, size_t size);

/* Makes room for one more in an array of `count` items that only this function has grown. */
void *sw_scratch_grow(sw_scratch *scratch, void *items, size_t count, size_t item_size);

/* A copy of the text from `start` up to `end`. */
char *sw_scratch_span(sw_scratch *scratch, const char *start, const char *end);

/* NULL for NULL. */
char *sw_scratch_text(sw_scratch *scratch, const char *text);
char *sw_scratch_printf(sw_scratch *scratch, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
