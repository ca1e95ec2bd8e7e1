#include "plan/scratch.h"

#include <stdalign.h>
#include <string.h>

enum {
    BLOCK_BYTES = 16384,
    FIRST_CAPACITY = 4
};

struct sw_scratch {
    GPtrArray *blocks; /* beyond the first */
    char *next;
    size_t left;
    alignas(max_align_t) char first[BLOCK_BYTES];
};

sw_scratch *sw_scratch_new(void)
{
    sw_scratch *scratch = g_new(sw_scratch, 1);
    scratch->blocks = g_ptr_array_new_with_free_func(g_free);
    sw_scratch_clear(scratch);
    return scratch;
}

void sw_scratch_clear(sw_scratch *scratch)
{
    g_ptr_array_set_size(scratch->blocks, 0);
    scratch->next = scratch->first;
    scratch->left = BLOCK_BYTES;
}

void sw_scratch_free(sw_scratch *scratch)
{
    if (!scratch)
        return;
    g_ptr_array_unref(scratch->blocks);
    g_free(scratch);
}

void *sw_scratch_alloc(sw_scratch *scratch, size_t size)
{
    size = (size + sizeof(gint64) - 1) & ~(sizeof(gint64) - 1);
    if (size > scratch->left) {
        char *block = g_malloc(MAX(size, BLOCK_BYTES));
        g_ptr_array_add(scratch->blocks, block);
        if (size > BLOCK_BYTES / 2)
            return block;
        scratch->next = block;
        scratch->left = BLOCK_BYTES;
    }
    scratch->next += size;
    scratch->left -= size;
    return scratch->next - size;
}

void *sw_scratch_copy(sw_scratch *scratch, const void *bytes, size_t size)
{
    void *copy = sw_scratch_alloc(scratch, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

void *sw_scratch_grow(sw_scratch *scratch, void *items, size_t count, size_t item_size)
{
    if (count == 0)
        return sw_scratch_alloc(scratch, FIRST_CAPACITY * item_size);
    if (count < FIRST_CAPACITY || (count & (count - 1)))
        return items;
    return memcpy(sw_scratch_alloc(scratch, 2 * count * item_size), items, count * item_size);
}

char *sw_scratch_span(sw_scratch *scratch, const char *start, const char *end)
{
    size_t length = end > start ? (size_t)(end - start) : 0;
    char *copy = memcpy(sw_scratch_alloc(scratch, length + 1), start, length);
    copy[length] = '\0';
    return copy;
}

char *sw_scratch_text(sw_scratch *scratch, const char *text)
{
    return text ? sw_scratch_copy(scratch, text, strlen(text) + 1) : NULL;
}

char *sw_scratch_printf(sw_scratch *scratch, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(scratch->blocks, text);
    return text;
}
