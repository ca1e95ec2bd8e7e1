/* A YAML document as a tree whose nodes know their line, and ways to read it that report faults there. */
#ifndef SW_BASE_YAML_H
#define SW_BASE_YAML_H

#include "base/error.h"
#include "base/units.h"

typedef enum {
    SW_YAML_EMPTY,
    SW_YAML_TEXT,
    SW_YAML_LIST,
    SW_YAML_MAP,
} sw_yaml_kind;

typedef struct sw_yaml_node {
    sw_yaml_kind kind;
    const char *file;
    int line;
    const char *text;           /* without the spaces around it */
    const char *key, *name;     /* in a map: the key as written, and as sw_yaml_name gives it */
    struct sw_yaml_node *first; /* of a list's items or a map's values */
    struct sw_yaml_node *next;
} sw_yaml_node;

typedef struct sw_yaml sw_yaml;

/* `file` is for messages. */
sw_status sw_yaml_parse(const char *file, const char *text, size_t length, sw_yaml **document, sw_error *error);
sw_status sw_yaml_load(const char *path, sw_yaml **document, sw_error *error);
const sw_yaml_node *sw_yaml_root(const sw_yaml *document);
void sw_yaml_free(sw_yaml *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_yaml, sw_yaml_free)

/* A name in lower case, with dashes for its underscores and spaces. Free it with g_free. */
char *sw_yaml_name(const char *text);

void sw_yaml_error(const sw_yaml_node *node, sw_error *error, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define sw_yaml_fail(node, error, ...) (sw_yaml_error((node), (error), __VA_ARGS__), SW_ERROR_INPUT)

/* Fails with the nearest of `names`. */
sw_status sw_yaml_unknown(const sw_yaml_node *node, const char *kind, const char *typed, const char *const *names,
                          sw_error *error);

/* Lists of names are ended by NULL. An empty node is an empty map, and NULL `keys` allow any. */
sw_status sw_yaml_expect_map(const sw_yaml_node *node, const char *const *keys, sw_error *error);
const sw_yaml_node *sw_yaml_get(const sw_yaml_node *map, const char *name);

/* A list's items, where a node that is no list is its own only item: `for (i = first(n); i; i = next(n, i))`. */
const sw_yaml_node *sw_yaml_first(const sw_yaml_node *list);
const sw_yaml_node *sw_yaml_next(const sw_yaml_node *list, const sw_yaml_node *item);

/* Each of these leaves its result as it is for a NULL node. Text lasts as long as the document. */
sw_status sw_yaml_text(const sw_yaml_node *node, const char **text, sw_error *error);
sw_status sw_yaml_texts(const sw_yaml_node *list, GPtrArray *texts, sw_error *error);
sw_status sw_yaml_choice(const sw_yaml_node *node, const char *const *names, int *choice, sw_error *error);
sw_status sw_yaml_quantity(const sw_yaml_node *node, sw_unit_kind kind, double *value, sw_error *error);

#endif
