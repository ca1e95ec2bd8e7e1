/* The shapes that one thread has seen lately, by event type. */
#ifndef SW_INGEST_SHAPE_CACHE_H
#define SW_INGEST_SHAPE_CACHE_H

#include "ingest/parse/yajl_line.h"

typedef struct sw_shape_cache sw_shape_cache;

sw_shape_cache *sw_shape_cache_new(void);
void sw_shape_cache_free(sw_shape_cache *cache);

/*
 * Gives what sw_yajl_line would, by a cached shape where one fits. The line is followed by SW_BLOCK_PADDING.
 * Tokens point into shapes, so those that leave the cache are added to `dropped`, for the caller to free.
 */
sw_line_status sw_shape_cache_parse(sw_shape_cache *cache, sw_event_type type, const char *line, size_t length,
                                    sw_tokens *tokens, GPtrArray *dropped);

#endif
