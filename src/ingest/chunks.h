/* Cuts a log into chunks of whole lines. */
#ifndef SW_INGEST_CHUNKS_H
#define SW_INGEST_CHUNKS_H

#include "source/source.h"

#include <glib.h>

#define SW_MOST_LINE_MIB 512

/* A thread's buffer. Its text ends in a newline and is followed by SW_BLOCK_PADDING. */
typedef struct {
    char *text;
    size_t length;
    size_t capacity;
    const char *file;
    sw_read_result followed_by; /* SW_READ_BYTES if the file simply goes on */
    sw_error gap;               /* for SW_READ_GAP */
    bool line_too_long;         /* the gap is the next line, and reading must stop */
} sw_chunk;

/* `rest` holds the start of the next line from one call to the next. */
void sw_chunk_read(sw_chunk *chunk, sw_log *log, GString *rest);
void sw_chunk_clear(sw_chunk *chunk);

#endif
