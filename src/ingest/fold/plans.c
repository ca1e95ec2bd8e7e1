/* Builds a flat plan from an event's tokens. A plan's nodes, metrics, metadata and texts share one allocation. */
#include "ingest/fold/state.h"
#include "ingest/parse/blocks.h"

enum {
    METRIC_NAME = 1,
    METRIC_ID = 2,
    METRIC_TYPE = 4,
    WHOLE_METRIC = 7
};

typedef struct {
    sw_plan_node *nodes;
    int node_count;
    int open; /* the node being read */
    sw_plan_metric *next_metric;
    unsigned metric_parts; /* those that the last metric has */
    sw_plan_property *next_property;
    char *next_text;
} builder;

static inline const char *text_or_empty(builder *b, const sw_token *token)
{
    if (!sw_token_is_text(token))
        return "";
    char *text = b->next_text;
    b->next_text += token->length + 1;
    /* Most are the short names of metrics, for which two library calls would cost more than the work. */
    for (size_t at = 0; at < token->length; at += SW_BLOCK) {
        uint64_t special = sw_block_special_bytes(token->text + at);
        if (special && at + (size_t)__builtin_ctzll(special) < token->length)
            return sw_unescape(text, token->text, token->length);
        memcpy(text + at, token->text + at, SW_BLOCK);
    }
    text[token->length] = '\0';
    return text;
}

/* A node's list is one stretch of the plan's; a key that comes twice starts it afresh. */
static void add_metric(builder *b)
{
    sw_plan_node *node = &b->nodes[b->open];
    if (!node->metrics || node->metrics + node->metric_count != b->next_metric) {
        node->metrics = b->next_metric;
        node->metric_count = 0;
    }
    node->metric_count++;
    b->metric_parts = 0;
    *b->next_metric++ = (sw_plan_metric){"", "sum", SW_UNKNOWN, SW_UNKNOWN, SW_UNKNOWN, SW_UNKNOWN};
}

/* Metrics are most of a plan, so they have no tokens that open and close them: a part that repeats starts the next. */
static inline sw_plan_metric *metric_lacking(builder *b, unsigned part)
{
    if (b->metric_parts & part)
        add_metric(b);
    b->metric_parts |= part;
    return b->next_metric - 1;
}

static void add_property(builder *b, const char *key)
{
    sw_plan_node *node = &b->nodes[b->open];
    if (!node->metadata || node->metadata + node->metadata_count != b->next_property) {
        node->metadata = b->next_property;
        node->metadata_count = 0;
    }
    node->metadata_count++;
    *b->next_property++ = (sw_plan_property){key, ""};
}

static void cross_node(builder *b, sw_token_kind kind)
{
    b->metric_parts = WHOLE_METRIC;
    if (kind == SW_TOKEN_OPEN) {
        int depth = b->open < 0 ? 0 : b->nodes[b->open].depth + 1;
        b->nodes[b->node_count] = (sw_plan_node){.name = "", .detail = "", .parent = b->open, .depth = depth};
        b->open = b->node_count++;
    } else {
        b->nodes[b->open].last = b->node_count - 1;
        b->open = b->nodes[b->open].parent;
    }
}

/* From the token that opens the root to the one that closes it. */
static void read_nodes(builder *b, const sw_token *token)
{
    for (cross_node(b, SW_TOKEN_OPEN); b->open >= 0;) {
        switch ((++token)->field) {
        case F_NODE:
            cross_node(b, token->kind);
            break;
        case F_NODE_NAME:
            b->nodes[b->open].name = text_or_empty(b, token);
            break;
        case F_NODE_DETAIL:
            b->nodes[b->open].detail = text_or_empty(b, token);
            break;
        case F_METADATA_KEY:
            add_property(b, text_or_empty(b, token));
            break;
        case F_METADATA_VALUE:
            b->next_property[-1].value = text_or_empty(b, token);
            break;
        case F_METRIC_NAME:
            metric_lacking(b, METRIC_NAME)->name = text_or_empty(b, token);
            break;
        case F_METRIC_TYPE:
            metric_lacking(b, METRIC_TYPE)->type = text_or_empty(b, token);
            break;
        case F_ACCUMULATOR_ID:
            metric_lacking(b, METRIC_ID)->accumulator_id = sw_token_number(token);
            break;
        default:
            break;
        }
    }
}

sw_plan sw_plan_from_event(const sw_event *event)
{
    uint32_t counts[SW_FIELD_COUNT] = {0};
    size_t text_bytes = SW_BLOCK + (size_t)(event->end - event->begin);
    for (const sw_token *token = event->begin; token < event->end; token++) {
        counts[token->field]++;
        text_bytes += token->length;
    }
    size_t nodes = counts[F_NODE] / 2, properties = counts[F_METADATA_KEY];
    /* Enough even if no metric has more than one of its parts. */
    size_t metrics = (size_t)counts[F_METRIC_NAME] + counts[F_METRIC_TYPE] + counts[F_ACCUMULATOR_ID];
    builder b = {.open = -1};
    b.nodes = g_malloc((nodes + 1) * sizeof *b.nodes + properties * sizeof *b.next_property + text_bytes +
                       sizeof(int64_t) + metrics * sizeof *b.next_metric);
    b.next_property = (sw_plan_property *)(b.nodes + nodes);
    b.next_text = (char *)(b.next_property + properties);
    b.next_metric = (sw_plan_metric *)(void *)(b.next_text + (text_bytes + 7) / 8 * 8);

    const sw_token *root = event->begin;
    while (root < event->end && root->field != F_NODE)
        root++;
    if (root < event->end)
        read_nodes(&b, root);
    return (sw_plan){text_or_empty(&b, event->fields[F_PLAN_TEXT]), b.nodes, b.node_count};
}

void sw_plan_clear(sw_plan *plan)
{
    g_free((gpointer)plan->nodes);
    *plan = (sw_plan){0};
}

void sw_plan_measure(sw_plan *plan, const sw_metric_sums *from_tasks, const sw_metric_sums *from_driver, bool *claimed)
{
    for (int i = 0; i < plan->node_count; i++) {
        for (int j = 0; j < plan->nodes[i].metric_count; j++) {
            sw_plan_metric *metric = (sw_plan_metric *)&plan->nodes[i].metrics[j];
            const sw_metric_sum *tasks = sw_metric_sum_find(from_tasks, metric->accumulator_id);
            const sw_metric_sum *driver = sw_metric_sum_find(from_driver, metric->accumulator_id);
            if (tasks) {
                metric->total = tasks->total;
                metric->max = tasks->max;
                metric->stage_id = tasks->stage_id;
            }
            if (driver) {
                metric->total = MAX(metric->total, 0);
                sw_add(&metric->total, driver->total);
                sw_raise(&metric->max, driver->total);
                claimed[driver - from_driver->items] = true;
            }
        }
    }
}
