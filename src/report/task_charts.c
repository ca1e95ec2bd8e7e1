#include "report/task_charts.h"

#include "base/unknown.h"

#include <math.h>

enum {
    BINS_PER_DOUBLING = 3,
    BINS = 32 * BINS_PER_DOUBLING,
    RUN_BUCKETS = 2000,
    EXECUTOR_BUCKETS = 400,
};

/* How many intervals are open, on average, in each equal part of the run. */
typedef struct {
    int count;
    struct {
        double part;   /* of the intervals that start or end within it */
        double opened; /* the change in those that cover it whole */
    } buckets[];
} occupancy;

typedef struct {
    int64_t key; /* the stage and its attempt */
    int64_t counts[BINS];
} histogram;

typedef struct {
    double started_at, duration_ms;
    int64_t task_cpus;
    bool any_task;
    occupancy *running, *slots;
    GHashTable *histograms; /* of the stages that are shown */
    GHashTable *loads;      /* of the executors that are shown, by id */
} charts;

static void charts_clear(charts *all)
{
    g_free(all->running);
    g_free(all->slots);
    g_hash_table_unref(all->histograms);
    g_hash_table_unref(all->loads);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(charts, charts_clear)

static occupancy *occupancy_new(int count)
{
    occupancy *result = g_malloc0(sizeof *result + (size_t)(count + 1) * sizeof result->buckets[0]);
    result->count = count;
    return result;
}

/* An interval that starts at `share` of the run, or with a negative weight ends there. */
static void add_edge(occupancy *target, double share, double weight)
{
    double position = MAX(share, 0) * target->count;
    if (position >= target->count)
        return;
    int bucket = (int)position;
    target->buckets[bucket].part += weight * (bucket + 1 - position);
    target->buckets[bucket + 1].opened += weight;
}

static void add_interval(const charts *all, occupancy *target, double from, double to, double weight)
{
    add_edge(target, (from - all->started_at) / all->duration_ms, weight);
    add_edge(target, (MAX(from, to) - all->started_at) / all->duration_ms, -weight);
}

/* Each mean is multiplied by `scale` and rounded to a multiple of 1 / `precision`. */
static void put_occupancy(sw_json *json, const char *key, const occupancy *source, double scale, double precision)
{
    sw_json_array(json, key);
    double open = 0;
    for (int i = 0; i < source->count; i++) {
        open += source->buckets[i].opened;
        sw_json_real(json, NULL, fabs(round((open + source->buckets[i].part) * scale * precision)) / precision);
    }
    sw_json_array_end(json);
}

static void put_histogram(sw_json *json, const histogram *source)
{
    int first = 0, last = BINS - 1;
    while (first < BINS && !source->counts[first])
        first++;
    if (first == BINS)
        return;
    while (!source->counts[last])
        last--;
    sw_json_object(json, "histogram");
    sw_json_int(json, "first_bin", first);
    sw_json_array(json, "counts");
    for (int bin = first; bin <= last; bin++)
        sw_json_int(json, NULL, source->counts[bin]);
    sw_json_array_end(json);
    sw_json_object_end(json);
}

static int64_t stage_key(int64_t stage, int64_t attempt)
{
    return (int64_t)((uint64_t)attempt << 24 ^ (uint64_t)stage);
}

/* SQL's chart_task(stage, attempt, executor, start, duration, succeeded). Cheaper than stepping rows. */
static void chart_task(sqlite3_context *context, int count, sqlite3_value **task)
{
    (void)count;
    charts *all = sqlite3_user_data(context);
    double from = sqlite3_value_double(task[3]);
    double duration = MAX(sqlite3_value_double(task[4]), 0);
    all->any_task = true;
    add_interval(all, all->running, from, from + duration, 1);
    const unsigned char *executor = sqlite3_value_text(task[2]);
    occupancy *load = executor ? g_hash_table_lookup(all->loads, executor) : NULL;
    if (load)
        add_interval(all, load, from, from + duration, 1);
    int64_t key = stage_key(sqlite3_value_int64(task[0]), sqlite3_value_int64(task[1]));
    histogram *durations = sqlite3_value_int(task[5]) ? g_hash_table_lookup(all->histograms, &key) : NULL;
    int bin = (int)(log2(duration + 1) * BINS_PER_DOUBLING);
    if (durations)
        durations->counts[MIN(bin, BINS - 1)]++;
}

static sw_status read_tasks(sw_document *document, charts *all, sw_error *error)
{
    sqlite3 *db = sw_store_db(document->store);
    if (sqlite3_create_function(db, "chart_task", 6, SQLITE_UTF8, all, chart_task, NULL, NULL) != SQLITE_OK)
        return sw_sql_fail(db, error);
    sw_status status = sw_document_execute(document, "chart_tasks", error);
    sqlite3_create_function(db, "chart_task", 6, SQLITE_UTF8, NULL, NULL, NULL, NULL);
    return status;
}

static sw_status read_cluster(sw_document *document, charts *all, sw_error *error)
{
    g_autoptr(sqlite3_stmt) span = NULL;
    SW_TRY(sw_document_prepare(document, "span", &span, error));
    while (sw_sql_next(span, error)) {
        all->started_at = sqlite3_column_double(span, 0);
        all->duration_ms = MAX(sqlite3_column_double(span, 1), 1);
        all->task_cpus = MAX(sw_sql_int(span, 2), 1);
    }
    SW_TRY(error->status);
    g_autoptr(sqlite3_stmt) lives = NULL;
    SW_TRY(sw_document_prepare(document, "executor_lives", &lives, error));
    while (sw_sql_next(lives, error)) {
        int64_t slots = sw_sql_int(lives, 2) / all->task_cpus;
        add_interval(all, all->slots, sqlite3_column_double(lives, 0), sqlite3_column_double(lives, 1), (double)slots);
    }
    return error->status;
}

static sw_status choose_charts(charts *all, sqlite3_stmt *stages, sqlite3_stmt *executors, sw_error *error)
{
    while (sw_sql_next(stages, error)) {
        histogram *durations = g_new0(histogram, 1);
        durations->key = stage_key(sw_sql_int(stages, 0), sw_sql_int(stages, 1));
        g_hash_table_add(all->histograms, durations);
    }
    SW_TRY(error->status);
    while (sw_sql_next(executors, error))
        g_hash_table_insert(all->loads, g_strdup(sw_sql_text(executors, 0)), occupancy_new(EXECUTOR_BUCKETS));
    return error->status;
}

static sw_status put_stages(sw_json *json, const charts *all, sqlite3_stmt *stages, sw_error *error)
{
    sw_json_int(json, "bins_per_doubling", BINS_PER_DOUBLING);
    sw_json_array(json, "stages");
    while (sw_sql_next(stages, error)) {
        int64_t key = stage_key(sw_sql_int(stages, 0), sw_sql_int(stages, 1));
        sw_json_object(json, NULL);
        sw_json_columns(json, stages);
        put_histogram(json, g_hash_table_lookup(all->histograms, &key));
        sw_json_object_end(json);
    }
    sw_json_array_end(json);
    return error->status;
}

static sw_status put_executors(sw_json *json, const charts *all, sqlite3_stmt *executors, sw_error *error)
{
    sw_json_array(json, "executors");
    while (sw_sql_next(executors, error)) {
        double percent = 100.0 * (double)all->task_cpus / (double)MAX(sw_sql_int(executors, 1), 1);
        sw_json_object(json, NULL);
        sw_json_columns(json, executors);
        if (all->any_task)
            put_occupancy(json, "load", g_hash_table_lookup(all->loads, sw_sql_text(executors, 0)), percent, 1);
        sw_json_object_end(json);
    }
    sw_json_array_end(json);
    return error->status;
}

sw_status sw_put_task_charts(sw_document *document, sw_error *error)
{
    g_auto(charts) all = {
        .task_cpus = 1,
        .running = occupancy_new(RUN_BUCKETS),
        .slots = occupancy_new(RUN_BUCKETS),
        .histograms = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
        .loads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    SW_TRY(read_cluster(document, &all, error));
    SW_TRY(sw_document_execute(document, "choose_stages", error));
    g_autoptr(sqlite3_stmt) stages = NULL;
    g_autoptr(sqlite3_stmt) executors = NULL;
    SW_TRY(sw_document_prepare(document, "stages", &stages, error));
    SW_TRY(sw_document_prepare(document, "executors", &executors, error));
    SW_TRY(choose_charts(&all, stages, executors, error));
    SW_TRY(read_tasks(document, &all, error));

    SW_TRY(put_stages(document->json, &all, stages, error));
    SW_TRY(put_executors(document->json, &all, executors, error));
    sw_json_object(document->json, "activity");
    put_occupancy(document->json, "slots", all.slots, 1, 10);
    if (all.any_task)
        put_occupancy(document->json, "running", all.running, 1, 100);
    sw_json_object_end(document->json);
    return SW_OK;
}
