#include "plan/operators.h"

#include "plan/text.h"

#include <xxhash.h>

/* Enough for any operator that a person would read; an IN list can run to megabytes. */
enum {
    MOST_DETAIL_BYTES = 8192
};

/* Spark numbers these anew in each plan: "WholeStageCodegen (3)", "ShuffleQueryStage 2". */
static bool is_numbered_wrapper(const char *name)
{
    return sw_text_skip(name, "WholeStageCodegen") || g_str_has_suffix(name, "QueryStage");
}

/* A scan's name goes on to name its table, which may carry a date or a secret. */
static uint64_t hash_kind(const char *name, uint64_t seed)
{
    size_t length = sw_text_skip(name, "Execute ") ? strlen(name) : strcspn(name, " (");
    return XXH3_64bits_withSeed(name, length, seed);
}

int64_t sw_plan_structure(const sw_plan *plan)
{
    uint64_t hash = 0;
    for (int i = 0; i < plan->node_count; i++)
        hash = hash_kind(plan->nodes[i].name, hash + (uint64_t)plan->nodes[i].depth);
    return (int64_t)(hash >> 1);
}

int sw_plan_joins(const sw_plan *plan)
{
    int joins = 0;
    for (int i = 0; i < plan->node_count; i++)
        joins += strstr(plan->nodes[i].name, "Join") || strcmp(plan->nodes[i].name, "CartesianProduct") == 0;
    return joins;
}

/* Leaves out the numbers of "amount#12L" and "[plan_id=40]". */
static uint64_t hash_detail(const char *detail, uint64_t hash)
{
    const char *from = detail;
    for (const char *at = detail; (at = strpbrk(at, "#=")) != NULL;) {
        bool is_number = *at == '#' || (at - detail >= 7 && memcmp(at - 7, "plan_id", 7) == 0);
        at++;
        if (!is_number)
            continue;
        hash = XXH3_64bits_withSeed(from, (size_t)(at - from), hash);
        while (g_ascii_isdigit(*at))
            at++;
        from = at;
    }
    return XXH3_64bits_withSeed(from, strlen(from), hash);
}

static uint64_t hash_node(const sw_plan_node *node, const char *detail, sw_redactor *redactor, uint64_t children)
{
    uint64_t hash = hash_kind(node->name, children);
    if (is_numbered_wrapper(node->name))
        return hash;
    hash = hash_detail(detail, hash);
    /* The detail has the path cut short. */
    for (int i = 0; i < node->metadata_count; i++)
        if (strcmp(node->metadata[i].key, "Location") == 0)
            hash = hash_detail(sw_redact(redactor, node->metadata[i].value), hash);
    return hash;
}

void sw_add_operators(sw_rows *rows, sw_metric_reader *metrics, int64_t execution_id, const sw_plan *plan)
{
    sw_redactor *redactor = sw_rows_redactor(rows);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autofree const char **details = g_new(const char *, plan->node_count);
    g_autofree uint64_t *hashes = g_new0(uint64_t, plan->node_count);
    for (int i = plan->node_count - 1; i >= 0; i--) {
        const sw_plan_node *node = &plan->nodes[i];
        const char *detail = sw_redact(redactor, node->detail);
        details[i] = detail == node->detail ? detail : g_string_chunk_insert(texts, detail);
        hashes[i] = hash_node(node, details[i], redactor, hashes[i]);
        if (node->parent >= 0)
            hashes[node->parent] = hashes[node->parent] * 31 + hashes[i];
    }

    g_autoptr(GString) buffer = g_string_new(NULL);
    for (int i = 0; i < plan->node_count; i++) {
        const sw_plan_node *node = &plan->nodes[i];
        sw_operator_row row;
        sw_row_clear(sw_operator_table(), &row);
        row.execution_id = execution_id;
        row.operator_id = i;
        row.parent_id = node->parent < 0 ? SW_UNKNOWN : node->parent;
        row.depth = node->depth;
        row.last_id = node->last;
        row.name = g_strchomp(g_string_chunk_insert(texts, node->name));
        row.subtree = (int64_t)(hashes[i] >> 1);
        sw_read_metrics(metrics, node, &row);
        row.detail = details[i];
        if (strnlen(row.detail, MOST_DETAIL_BYTES + 1) > MOST_DETAIL_BYTES)
            row.detail =
                g_string_append(g_string_append_len(g_string_truncate(buffer, 0), row.detail, MOST_DETAIL_BYTES), "...")
                    ->str;
        sw_rows_add(rows, sw_operator_table(), &row);
    }
}
