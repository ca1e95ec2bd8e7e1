#include "ingest/parse/shape_cache.h"

#include "ingest/parse/shape.h"

enum {
    SHAPES_PER_TYPE = 24,
    TRIES = 12,
    MOST_BYTES_PER_TYPE = 512 * 1024,
    /* By then the values that vary within a stage have done so. */
    MATCHES_TO_SETTLE = 32,
};

typedef struct {
    sw_shape *shape;
    size_t length; /* of the line that it last matched */
    uint64_t used;
    int matches;
    int settled_values;
    size_t excess; /* values read beyond those, over all its matches */
} entry;

typedef struct {
    entry entries[SHAPES_PER_TYPE];
    int count;
} shelf;

struct sw_shape_cache {
    shelf shelves[SW_EVENT_TYPE_COUNT];
    uint64_t clock;
    GArray *holes;
    GArray *differing;
};

sw_shape_cache *sw_shape_cache_new(void)
{
    sw_shape_cache *cache = g_new0(sw_shape_cache, 1);
    cache->holes = g_array_new(FALSE, FALSE, sizeof(sw_hole));
    cache->differing = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    return cache;
}

void sw_shape_cache_free(sw_shape_cache *cache)
{
    if (!cache)
        return;
    for (int type = 0; type < SW_EVENT_TYPE_COUNT; type++)
        for (int i = 0; i < cache->shelves[type].count; i++)
            sw_shape_free(cache->shelves[type].entries[i].shape);
    g_array_unref(cache->holes);
    g_array_unref(cache->differing);
    g_free(cache);
}

static void drop(shelf *from, entry *old, GPtrArray *dropped)
{
    g_ptr_array_add(dropped, old->shape);
    *old = from->entries[--from->count];
}

/* A line's length tells its shape better than the last line does: tasks leave out the metrics that are zero. */
static entry *nearest(shelf *from, size_t length, uint32_t *tried)
{
    int best = -1;
    size_t best_distance = length / 4;
    for (int i = 0; i < from->count; i++) {
        size_t other = from->entries[i].length;
        size_t distance = other > length ? other - length : length - other;
        if (distance < best_distance && !(*tried >> i & 1)) {
            best = i;
            best_distance = distance;
        }
    }
    if (best < 0)
        return NULL;
    *tried |= 1U << best;
    return &from->entries[best];
}

static bool match(sw_shape_cache *cache, shelf *from, const char *line, size_t length, sw_tokens *tokens,
                  GPtrArray *dropped)
{
    uint32_t tried = 0;
    for (int attempt = 0; attempt < TRIES; attempt++) {
        entry *candidate = nearest(from, length, &tried);
        if (!candidate)
            break;
        int values = sw_shape_match(candidate->shape, line, length, tokens, cache->differing);
        if (values < 0)
            continue;
        candidate->used = ++cache->clock;
        candidate->length = length;
        /* A shape from an earlier stage still fits, but differs in its ids: in time a fresh one pays for itself. */
        if (candidate->matches < MATCHES_TO_SETTLE) {
            candidate->matches++;
            candidate->settled_values = values;
        }
        candidate->excess += (size_t)MAX(values - candidate->settled_values * 5 / 4, 0);
        if (candidate->excess > 1024 + 2 * length)
            drop(from, candidate, dropped);
        return true;
    }
    return false;
}

static void make_room(shelf *on, size_t length, GPtrArray *dropped)
{
    while (on->count > 0) {
        entry *oldest = on->entries;
        size_t bytes = length;
        for (int i = 0; i < on->count; i++) {
            bytes += on->entries[i].length;
            if (on->entries[i].used < oldest->used)
                oldest = &on->entries[i];
        }
        if (on->count < SHAPES_PER_TYPE && bytes <= MOST_BYTES_PER_TYPE)
            return;
        drop(on, oldest, dropped);
    }
}

sw_line_status sw_shape_cache_parse(sw_shape_cache *cache, sw_event_type type, const char *line, size_t length,
                                    sw_tokens *tokens, GPtrArray *dropped)
{
    if (length > MOST_BYTES_PER_TYPE / 2)
        return sw_yajl_line(line, length, sw_event_fields(type), tokens, NULL);
    shelf *on = &cache->shelves[type];
    if (match(cache, on, line, length, tokens, dropped))
        return SW_LINE_OK;

    size_t first = tokens->count;
    g_array_set_size(cache->holes, 0);
    sw_line_status status = sw_yajl_line(line, length, sw_event_fields(type), tokens, cache->holes);
    if (status == SW_LINE_OK) {
        make_room(on, length, dropped);
        sw_shape *shape = sw_shape_new(line, length, sw_tokens_extend(tokens, 0) - (tokens->count - first),
                                       tokens->count - first, cache->holes);
        on->entries[on->count++] = (entry){shape, length, ++cache->clock, 0, 0, 0};
    }
    return status;
}
