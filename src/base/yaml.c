#include "base/yaml.h"

#include "base/names.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <yaml.h>

enum {
    DEEPEST = 32,
    LARGEST_FILE = 64 << 20,
};

struct sw_yaml {
    GPtrArray *memory;
    sw_yaml_node *root;
};

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *file;
    const char *text;
    sw_yaml *document;
    GHashTable *anchors;
} reader;

static void *keep(sw_yaml *document, void *memory)
{
    g_ptr_array_add(document->memory, memory);
    return memory;
}

char *sw_yaml_name(const char *text)
{
    return g_strdelimit(g_ascii_strdown(text, -1), "_ ", '-');
}

void sw_yaml_error(const sw_yaml_node *node, sw_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sw_error_set(error, SW_ERROR_INPUT, "%s:%d: %s", node->file, node->line, cause);
}

static sw_status advance(reader *in, sw_error *error)
{
    yaml_event_delete(&in->event);
    if (yaml_parser_parse(&in->parser, &in->event))
        return SW_OK;
    size_t line = in->parser.problem_mark.line + 1;
    const char *problem = in->parser.problem ? in->parser.problem : "cannot be read";
    const char *hint = "";
    if (in->parser.error == YAML_READER_ERROR) {
        for (size_t i = 0; i < in->parser.problem_offset; i++)
            line += in->text[i] == '\n';
        hint = " (save the file as UTF-8 text)";
    } else if (strstr(problem, "cannot start any token")) {
        hint = " (indent with spaces, not tabs, and quote a value that starts with @, % or `)";
    } else if (strstr(problem, "alphabetic or numeric")) {
        hint = " (quote a value that starts with * or &)";
    }
    if (g_str_has_suffix(in->file, ".json"))
        return sw_fail(error, SW_ERROR_INPUT, "%s:%zu: not valid JSON: %s", in->file, line, problem);
    return sw_fail(error, SW_ERROR_INPUT, "%s:%zu: not valid YAML: %s%s", in->file, line, problem, hint);
}

static sw_status read_node(reader *in, int depth, sw_yaml_node **result, sw_error *error);

static sw_status read_member(reader *in, int depth, GHashTable *seen, sw_yaml_node **value, sw_error *error)
{
    sw_yaml_node *key = NULL;
    SW_TRY(read_node(in, depth, &key, error));
    if (key->kind != SW_YAML_TEXT)
        return sw_yaml_fail(key, error, "a key must be plain text");
    SW_TRY(advance(in, error));
    SW_TRY(read_node(in, depth, value, error));
    (*value)->key = key->text;
    (*value)->name = keep(in->document, sw_yaml_name(key->text));
    (*value)->line = key->line;
    if (!g_hash_table_add(seen, (char *)(*value)->name))
        return sw_yaml_fail(key, error, "\"%s\" is given twice", key->text);
    return SW_OK;
}

static sw_status read_children(reader *in, int depth, sw_yaml_node *node, sw_error *error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (sw_yaml_node **link = &node->first;; link = &(*link)->next) {
        SW_TRY(advance(in, error));
        if (in->event.type == YAML_SEQUENCE_END_EVENT || in->event.type == YAML_MAPPING_END_EVENT)
            return SW_OK;
        SW_TRY(node->kind == SW_YAML_MAP ? read_member(in, depth, seen, link, error)
                                         : read_node(in, depth, link, error));
    }
}

/* Reads the node that starts with the present event. */
static sw_status read_node(reader *in, int depth, sw_yaml_node **result, sw_error *error)
{
    sw_yaml_node *node = *result = keep(in->document, g_new0(sw_yaml_node, 1));
    node->file = in->file;
    node->line = (int)in->event.start_mark.line + 1;
    if (depth > DEEPEST)
        return sw_yaml_fail(node, error, "nested more than %d deep", DEEPEST);
    g_autofree char *anchor = NULL;
    if (in->event.type == YAML_ALIAS_EVENT) {
        const sw_yaml_node *original = g_hash_table_lookup(in->anchors, in->event.data.alias.anchor);
        if (!original)
            return sw_yaml_fail(node, error, "*%s names no anchor (quote a value that starts with *)",
                                in->event.data.alias.anchor);
        node->kind = original->kind;
        node->text = original->text;
        node->first = original->first;
    } else if (in->event.type == YAML_SCALAR_EVENT) {
        anchor = g_strdup((const char *)in->event.data.scalar.anchor);
        node->text = g_strstrip(keep(in->document, g_strdup((const char *)in->event.data.scalar.value)));
        bool null = in->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                    (strcmp(node->text, "~") == 0 || strcmp(node->text, "null") == 0);
        node->kind = *node->text && !null ? SW_YAML_TEXT : SW_YAML_EMPTY;
    } else {
        node->kind = in->event.type == YAML_MAPPING_START_EVENT ? SW_YAML_MAP : SW_YAML_LIST;
        anchor = g_strdup((const char *)(node->kind == SW_YAML_MAP ? in->event.data.mapping_start.anchor
                                                                   : in->event.data.sequence_start.anchor));
        SW_TRY(read_children(in, depth + 1, node, error));
    }
    if (anchor)
        g_hash_table_insert(in->anchors, g_steal_pointer(&anchor), node);
    return SW_OK;
}

static sw_status read_stream(reader *in, sw_error *error)
{
    sw_yaml_node **root = &in->document->root;
    *root = keep(in->document, g_new0(sw_yaml_node, 1));
    **root = (sw_yaml_node){.file = in->file, .line = 1};
    SW_TRY(advance(in, error));
    for (;;) {
        SW_TRY(advance(in, error));
        if (in->event.type == YAML_STREAM_END_EVENT)
            return SW_OK;
        sw_yaml_node *node = NULL;
        SW_TRY(advance(in, error));
        SW_TRY(read_node(in, 0, &node, error));
        SW_TRY(advance(in, error));
        if (node->kind != SW_YAML_EMPTY && (*root)->kind != SW_YAML_EMPTY)
            return sw_yaml_fail(node, error, "a second document: the file must hold one");
        if (node->kind != SW_YAML_EMPTY)
            *root = node;
    }
}

sw_status sw_yaml_parse(const char *file, const char *text, size_t length, sw_yaml **result, sw_error *error)
{
    g_autoptr(sw_yaml) document = g_new0(sw_yaml, 1);
    document->memory = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    reader in = {.file = keep(document, g_strdup(file)), .text = text, .document = document, .anchors = anchors};
    yaml_parser_initialize(&in.parser);
    yaml_parser_set_input_string(&in.parser, (const unsigned char *)text, length);
    sw_status status = read_stream(&in, error);
    yaml_event_delete(&in.event);
    yaml_parser_delete(&in.parser);
    *result = status == SW_OK ? g_steal_pointer(&document) : NULL;
    return status;
}

sw_status sw_yaml_load(const char *path, sw_yaml **document, sw_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return sw_fail(error, SW_ERROR_IO, "%s: %s", path, g_strerror(errno));
    g_autoptr(GString) text = g_string_new(NULL);
    char block[1 << 14];
    for (size_t count; text->len <= LARGEST_FILE && (count = fread(block, 1, sizeof block, file)) > 0;)
        g_string_append_len(text, block, (gssize)count);
    int failure = ferror(file) ? errno : 0;
    fclose(file);
    if (failure)
        return sw_fail(error, SW_ERROR_IO, "%s: %s", path, g_strerror(failure));
    if (text->len > LARGEST_FILE)
        return sw_fail(error, SW_ERROR_LIMIT, "%s: larger than %s", path, sw_format_bytes(LARGEST_FILE).text);
    /* What is copied from a web page has no-break spaces, which YAML takes for letters. */
    g_string_replace(text, "\u00a0", " ", 0);
    return sw_yaml_parse(path, text->str, text->len, document, error);
}

const sw_yaml_node *sw_yaml_root(const sw_yaml *document)
{
    return document->root;
}

void sw_yaml_free(sw_yaml *document)
{
    if (!document)
        return;
    g_ptr_array_unref(document->memory);
    g_free(document);
}

sw_status sw_yaml_unknown(const sw_yaml_node *node, const char *kind, const char *typed, const char *const *names,
                          sw_error *error)
{
    g_autofree char *fault = sw_unknown_name(kind, typed, names);
    return sw_yaml_fail(node, error, "%s", fault);
}

sw_status sw_yaml_expect_map(const sw_yaml_node *node, const char *const *keys, sw_error *error)
{
    if (node->kind == SW_YAML_TEXT)
        return sw_yaml_fail(node, error, "expected lines of \"key: value\", not \"%s\"", node->text);
    if (node->kind == SW_YAML_LIST)
        return sw_yaml_fail(node, error, "expected lines of \"key: value\", not a list");
    for (const sw_yaml_node *value = node->first; value && keys; value = value->next)
        if (!g_strv_contains(keys, value->name))
            return sw_yaml_unknown(value, "key", value->key, keys, error);
    return SW_OK;
}

const sw_yaml_node *sw_yaml_get(const sw_yaml_node *map, const char *name)
{
    for (const sw_yaml_node *value = map && map->kind == SW_YAML_MAP ? map->first : NULL; value; value = value->next)
        if (strcmp(value->name, name) == 0)
            return value;
    return NULL;
}

const sw_yaml_node *sw_yaml_first(const sw_yaml_node *list)
{
    if (!list || list->kind == SW_YAML_EMPTY)
        return NULL;
    return list->kind == SW_YAML_LIST ? list->first : list;
}

const sw_yaml_node *sw_yaml_next(const sw_yaml_node *list, const sw_yaml_node *item)
{
    return item == list ? NULL : item->next;
}

sw_status sw_yaml_text(const sw_yaml_node *node, const char **text, sw_error *error)
{
    if (!node)
        return SW_OK;
    if (node->kind != SW_YAML_TEXT)
        return sw_yaml_fail(node, error, "%s needs %s value", node->key ? node->key : "an item",
                            node->kind == SW_YAML_EMPTY ? "a" : "a single");
    *text = node->text;
    return SW_OK;
}

sw_status sw_yaml_texts(const sw_yaml_node *list, GPtrArray *texts, sw_error *error)
{
    for (const sw_yaml_node *item = sw_yaml_first(list); item; item = sw_yaml_next(list, item)) {
        const char *text = NULL;
        SW_TRY(sw_yaml_text(item, &text, error));
        g_ptr_array_add(texts, (char *)text);
    }
    return SW_OK;
}

sw_status sw_yaml_choice(const sw_yaml_node *node, const char *const *names, int *choice, sw_error *error)
{
    const char *text = NULL;
    SW_TRY(sw_yaml_text(node, &text, error));
    if (!text)
        return SW_OK;
    g_autofree char *name = sw_yaml_name(text);
    for (int i = 0; names[i]; i++) {
        if (strcmp(names[i], name) == 0) {
            *choice = i;
            return SW_OK;
        }
    }
    return sw_yaml_unknown(node, "value", text, names, error);
}

sw_status sw_yaml_quantity(const sw_yaml_node *node, sw_unit_kind kind, double *value, sw_error *error)
{
    const char *text = NULL;
    SW_TRY(sw_yaml_text(node, &text, error));
    if (!text || sw_parse_quantity(text, kind, NULL, value))
        return SW_OK;
    g_autofree char *fault = sw_quantity_fault(text, kind);
    return sw_yaml_fail(node, error, "%s", fault);
}
