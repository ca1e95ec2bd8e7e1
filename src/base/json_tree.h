/* Reads a small JSON document as a tree. Each accessor takes NULL, and a value of the wrong type, as absent. */
#ifndef SW_BASE_JSON_TREE_H
#define SW_BASE_JSON_TREE_H

#include <glib.h>
#include <stdint.h>
#include <yajl/yajl_tree.h>

typedef struct yajl_val_s sw_tree;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_tree, yajl_tree_free)

/* NULL if the text is not JSON, or is nested more than 64 deep. */
sw_tree *sw_tree_parse(const char *text);

sw_tree *sw_tree_member(const sw_tree *object, const char *key);
const char *sw_tree_text(const sw_tree *object, const char *key);
int64_t sw_tree_int(const sw_tree *object, const char *key); /* or SW_UNKNOWN */

size_t sw_tree_length(const sw_tree *array);
sw_tree *sw_tree_item(const sw_tree *array, size_t index);

#endif
