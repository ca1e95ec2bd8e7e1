#include "plan/metrics.h"

#include "base/figure.h"
#include "base/json.h"

#include <xxhash.h>

enum {
    MOST_KINDS = 4096,
    NANOSECONDS_PER_MS = 1000000,
    ROOM_FOR_FIGURES = 64,
};

/* What a metric's name and type mean. */
typedef struct {
    uint64_t hash;
    int rows_rank, bytes_rank; /* as an operator's headline figure; lower is better */
    bool is_time, in_nanoseconds, is_count;
    size_t opening_length;
    char opening[]; /* "NAME":{"type":"TYPE","total": */
} metric_kind;

struct sw_metric_reader {
    sw_redactor *redactor;
    GHashTable *kinds;
    GString *json;
};

sw_metric_reader *sw_metric_reader_new(sw_redactor *redactor)
{
    sw_metric_reader *reader = g_new(sw_metric_reader, 1);
    *reader = (sw_metric_reader){redactor, g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                                 g_string_new(NULL)};
    return reader;
}

void sw_metric_reader_free(sw_metric_reader *reader)
{
    g_hash_table_unref(reader->kinds);
    g_string_free(reader->json, TRUE);
    g_free(reader);
}

static int rank_in(const char *name, const char *const *names)
{
    for (int i = 0; names[i]; i++)
        if (strcmp(name, names[i]) == 0)
            return i;
    return INT_MAX;
}

static metric_kind *new_kind(const sw_plan_metric *metric, sw_redactor *redactor)
{
    static const char *const row_names[] = {"number of output rows", "shuffle records written", "records read", NULL};
    static const char *const byte_names[] = {"written output",
                                             "bytes of written output",
                                             "size of files read",
                                             "shuffle bytes written",
                                             "data size",
                                             "data size (bytes)",
                                             NULL};
    /* Spark 2 ends a name with the figures that its UI shows. */
    static const char old_ending[] = " total (min, med, max)";
    g_autofree char *name = g_strdup(sw_redact(redactor, metric->name));
    if (g_str_has_suffix(name, old_ending))
        name[strlen(name) - strlen(old_ending)] = '\0';
    bool in_nanoseconds = strcmp(metric->type, "nsTiming") == 0;

    g_autoptr(GString) sample = g_string_new(NULL);
    g_autoptr(sw_json) json = sw_json_new(sample, false);
    sw_json_object(json, NULL);
    sw_json_object(json, name);
    sw_json_text(json, "type", in_nanoseconds ? "timing" : sw_redact(redactor, metric->type));
    sw_json_int(json, "total", 0);
    size_t length = sample->len - strlen("{0");

    metric_kind *kind = g_malloc(sizeof *kind + length);
    *kind = (metric_kind){.rows_rank = rank_in(name, row_names),
                          .bytes_rank = rank_in(name, byte_names),
                          .is_time = in_nanoseconds || strcmp(metric->type, "timing") == 0,
                          .in_nanoseconds = in_nanoseconds,
                          .is_count = g_str_has_prefix(name, "number of"),
                          .opening_length = length};
    memcpy(kind->opening, sample->str + 1, length);
    return kind;
}

static const metric_kind *kind_of(sw_metric_reader *reader, const sw_plan_metric *metric)
{
    uint64_t hash = XXH3_64bits(metric->name, strlen(metric->name)) * 31 + g_str_hash(metric->type);
    metric_kind *kind = g_hash_table_lookup(reader->kinds, &hash);
    if (kind)
        return kind;
    if (g_hash_table_size(reader->kinds) == MOST_KINDS)
        g_hash_table_remove_all(reader->kinds);
    kind = new_kind(metric, reader->redactor);
    kind->hash = hash;
    g_hash_table_add(reader->kinds, kind);
    return kind;
}

static void put_metric(GString *json, const metric_kind *kind, int64_t total, int64_t max)
{
    size_t from = json->len;
    char *to = g_string_set_size(json, from + kind->opening_length + ROOM_FOR_FIGURES)->str + from;
    *to++ = from ? ',' : '{';
    to = sw_put_figure(mempcpy(to, kind->opening, kind->opening_length), total);
    to = sw_put_figure(stpcpy(to, ",\"max\":"), max);
    *to++ = '}';
    g_string_truncate(json, (size_t)(to - json->str));
}

void sw_read_metrics(sw_metric_reader *reader, const sw_plan_node *node, sw_operator_row *row)
{
    int best_rows = INT_MAX, best_bytes = INT_MAX;
    bool is_exchange = g_str_has_suffix(node->name, "Exchange");
    g_string_truncate(reader->json, 0);
    for (int i = 0; i < node->metric_count; i++) {
        const sw_plan_metric *metric = &node->metrics[i];
        if (metric->total == SW_UNKNOWN)
            continue;
        const metric_kind *kind = kind_of(reader, metric);
        int64_t total = kind->in_nanoseconds ? metric->total / NANOSECONDS_PER_MS : metric->total;
        if (kind->rows_rank < best_rows) {
            best_rows = kind->rows_rank;
            row->rows = total;
        } else if (kind->bytes_rank < best_bytes) {
            best_bytes = kind->bytes_rank;
            row->bytes = total;
        }
        /* An operator's timers overlap, so the longest stands for it. */
        if (kind->is_time)
            row->time_ms = MAX(row->time_ms, total);
        /* An exchange is read by a later stage than the one that writes it. */
        bool is_better = is_exchange ? metric->stage_id < row->stage_id : metric->stage_id > row->stage_id;
        if (metric->stage_id != SW_UNKNOWN && (row->stage_id == SW_UNKNOWN || is_better))
            row->stage_id = metric->stage_id;
        /* A shuffle alone has a dozen metrics that are zero in nearly every run; a count of zero rows is news. */
        if (metric->total != 0 || kind->is_count)
            put_metric(reader->json, kind, total,
                       kind->in_nanoseconds ? metric->max / NANOSECONDS_PER_MS : metric->max);
    }
    row->metrics = reader->json->len ? g_string_append_c(reader->json, '}')->str : NULL;
}
