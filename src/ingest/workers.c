#include "ingest/workers.h"

#include <pthread.h>

typedef struct {
    sw_reading *reading;
    int workers;
    bool exhausted;
} open_log;

struct sw_workers {
    sw_readings *readings;
    bool use_shapes;
    pthread_t *threads;
    int thread_count;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    sw_finder *finder;
    bool finding, all_found, held;
    GPtrArray *open;
};

/* Called without the lock, by one thread at a time. */
static sw_log *find_log(sw_workers *workers)
{
    sw_log *log = NULL;
    sw_error error;
    while (!workers->readings->stopping && sw_finder_next(workers->finder, &log, &error) != SW_OK) {
        sw_delivery delivery = {.kind = SW_DELIVER_UNREADABLE, .problems = g_ptr_array_new_with_free_func(g_free)};
        g_ptr_array_add(delivery.problems, g_strdup(error.message));
        sw_deliver(workers->readings->deliveries, delivery);
        log = NULL;
    }
    return log;
}

static open_log *begin_next(sw_workers *workers)
{
    workers->finding = true;
    pthread_mutex_unlock(&workers->lock);
    sw_log *log = find_log(workers);
    pthread_mutex_lock(&workers->lock);
    workers->finding = false;
    workers->all_found = !log;
    pthread_cond_broadcast(&workers->changed);
    if (!log)
        return NULL;
    open_log *begun = g_new0(open_log, 1);
    begun->reading = sw_reading_new(workers->readings, log);
    g_ptr_array_add(workers->open, begun);
    return begun;
}

static open_log *most_in_need(const sw_workers *workers)
{
    open_log *best = NULL;
    for (guint i = 0; i < workers->open->len; i++) {
        open_log *log = workers->open->pdata[i];
        if (!log->exhausted && (!best || log->workers < best->workers))
            best = log;
    }
    return best;
}

static open_log *join_a_log(sw_workers *workers)
{
    open_log *log = NULL;
    pthread_mutex_lock(&workers->lock);
    while (!log) {
        bool may_begin = !workers->all_found && !workers->held;
        if (may_begin && !workers->finding)
            log = begin_next(workers);
        else if (!may_begin && ((log = most_in_need(workers)) != NULL || workers->all_found))
            break;
        else
            pthread_cond_wait(&workers->changed, &workers->lock);
    }
    if (log)
        log->workers++;
    pthread_mutex_unlock(&workers->lock);
    return log;
}

static void leave(sw_workers *workers, open_log *log)
{
    pthread_mutex_lock(&workers->lock);
    log->exhausted = true;
    bool is_last = --log->workers == 0;
    if (is_last)
        g_ptr_array_remove_fast(workers->open, log);
    pthread_mutex_unlock(&workers->lock);
    if (is_last) {
        sw_reading_free(log->reading);
        g_free(log);
    }
}

static void *work(void *context)
{
    sw_workers *workers = context;
    sw_desk *desk = sw_desk_new(workers->use_shapes);
    for (open_log *log; (log = join_a_log(workers)) != NULL;) {
        sw_reading_work(log->reading, desk);
        leave(workers, log);
    }
    sw_deliver(workers->readings->deliveries, (sw_delivery){.kind = SW_DELIVER_END});
    sw_deliveries_drain(workers->readings->deliveries);
    sw_desk_free(desk);
    return NULL;
}

sw_workers *sw_workers_new(sw_finder *finder, sw_readings *readings, bool use_shapes)
{
    sw_workers *workers = g_new0(sw_workers, 1);
    workers->readings = readings;
    workers->use_shapes = use_shapes;
    workers->finder = finder;
    workers->open = g_ptr_array_new();
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->changed, NULL);
    return workers;
}

int sw_workers_start(sw_workers *workers, int count)
{
    workers->threads = g_new(pthread_t, count);
    while (workers->thread_count < count &&
           pthread_create(&workers->threads[workers->thread_count], NULL, work, workers) == 0)
        workers->thread_count++;
    return workers->thread_count;
}

void sw_workers_hold(sw_workers *workers, bool held)
{
    pthread_mutex_lock(&workers->lock);
    workers->held = held;
    pthread_cond_broadcast(&workers->changed);
    pthread_mutex_unlock(&workers->lock);
}

void sw_workers_free(sw_workers *workers)
{
    for (int i = 0; i < workers->thread_count; i++)
        pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->changed);
    pthread_mutex_destroy(&workers->lock);
    g_ptr_array_unref(workers->open);
    g_free(workers->threads);
    g_free(workers);
}
