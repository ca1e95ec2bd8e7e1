#include "ingest/deliveries.h"

#include <pthread.h>

enum {
    MOST_QUEUED_BYTES = 1 << 20,
    BYTES_OF_A_DELIVERY = 1024
};

struct sw_deliveries {
    sw_delivery_handler *handle;
    void *context;
    pthread_mutex_t lock;
    pthread_cond_t has_room;
    GQueue waiting;
    size_t bytes;
    bool is_draining;
};

sw_deliveries *sw_deliveries_new(sw_delivery_handler *handle, void *context)
{
    sw_deliveries *queue = g_new(sw_deliveries, 1);
    *queue = (sw_deliveries){.handle = handle, .context = context};
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->has_room, NULL);
    return queue;
}

void sw_deliveries_free(sw_deliveries *queue)
{
    pthread_cond_destroy(&queue->has_room);
    pthread_mutex_destroy(&queue->lock);
    g_free(queue);
}

static size_t weight(const sw_delivery *delivery)
{
    return BYTES_OF_A_DELIVERY + (delivery->batch ? delivery->batch->bytes : 0);
}

static void free_delivery(sw_delivery *delivery)
{
    sw_batch_free(delivery->batch);
    g_free(delivery->name);
    g_free(delivery->key);
    g_free(delivery->stamp);
    g_clear_pointer(&delivery->run_ids, g_ptr_array_unref);
    g_clear_pointer(&delivery->problems, g_ptr_array_unref);
    g_free(delivery);
}

/* These three are called with the lock. */
static void handle_first(sw_deliveries *queue)
{
    sw_delivery *first = g_queue_pop_head(&queue->waiting);
    queue->bytes -= weight(first);
    /* Waking the others for each batch would cost more than it wins. */
    if (queue->bytes <= MOST_QUEUED_BYTES / 2)
        pthread_cond_broadcast(&queue->has_room);
    queue->is_draining = true;
    pthread_mutex_unlock(&queue->lock);
    queue->handle(first, queue->context);
    free_delivery(first);
    pthread_mutex_lock(&queue->lock);
    queue->is_draining = false;
}

static void drain(sw_deliveries *queue)
{
    while (!g_queue_is_empty(&queue->waiting))
        handle_first(queue);
}

static void append(sw_deliveries *queue, sw_delivery delivery)
{
    queue->bytes += weight(&delivery);
    g_queue_push_tail(&queue->waiting, g_memdup2(&delivery, sizeof delivery));
}

void sw_deliver(sw_deliveries *queue, sw_delivery delivery)
{
    pthread_mutex_lock(&queue->lock);
    while (queue->bytes > MOST_QUEUED_BYTES) {
        if (queue->is_draining)
            pthread_cond_wait(&queue->has_room, &queue->lock);
        else
            drain(queue);
    }
    append(queue, delivery);
    pthread_mutex_unlock(&queue->lock);
}

void sw_deliveries_drain(sw_deliveries *queue)
{
    pthread_mutex_lock(&queue->lock);
    if (!queue->is_draining)
        drain(queue);
    pthread_mutex_unlock(&queue->lock);
}

bool sw_deliveries_step(sw_deliveries *queue)
{
    pthread_mutex_lock(&queue->lock);
    if (!queue->is_draining) {
        if (g_queue_is_empty(&queue->waiting))
            append(queue, (sw_delivery){.kind = SW_DELIVER_TICK});
        handle_first(queue);
        pthread_cond_broadcast(&queue->has_room); /* so that a thread that waits for room takes over */
    }
    bool is_unattended = !queue->is_draining && !g_queue_is_empty(&queue->waiting);
    pthread_mutex_unlock(&queue->lock);
    return is_unattended;
}
