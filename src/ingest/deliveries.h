/*
 * What is on its way into the store, in a queue that holds a bounded number of bytes. The threads that fill the queue
 * also drain it, one at a time: a thread for that alone would take a core from one that the others are waiting for.
 */
#ifndef SW_INGEST_DELIVERIES_H
#define SW_INGEST_DELIVERIES_H

#include "store/inserter.h"
#include "store/run_tables.h"

typedef enum {
    SW_DELIVER_START,      /* comes first */
    SW_DELIVER_ROWS,       /* of a run that goes on */
    SW_DELIVER_RUN,        /* a run's last rows */
    SW_DELIVER_NO_RUN,     /* the rows so far turned out to belong to no run */
    SW_DELIVER_LOG,        /* a log was read, and its runs delivered */
    SW_DELIVER_UNCHANGED,  /* a log was passed over */
    SW_DELIVER_NO_LOG,     /* a remote file turned out to be something else */
    SW_DELIVER_UNREADABLE, /* a location or a log gave no run */
    SW_DELIVER_TICK,       /* nothing but time has passed */
    SW_DELIVER_END,        /* a thread has finished */
} sw_delivery_kind;

typedef struct {
    sw_delivery_kind kind;
    uint64_t stream; /* tells apart the runs that are being read */
    sw_batch *batch;
    char *name;          /* of the log */
    char *key, *stamp;   /* NULL if it must be read again next time */
    GPtrArray *run_ids;  /* of a log, read or passed over */
    GPtrArray *problems; /* of a run, or of what gave none */
} sw_delivery;

typedef struct sw_deliveries sw_deliveries;

/* Called for each delivery in turn, on any thread. */
typedef void sw_delivery_handler(const sw_delivery *delivery, void *context);

sw_deliveries *sw_deliveries_new(sw_delivery_handler *handle, void *context);
void sw_deliveries_free(sw_deliveries *queue);

/* Takes over what the delivery owns. A full queue is drained first, or waited for. */
void sw_deliver(sw_deliveries *queue, sw_delivery delivery);

/* Handles all that is queued, unless another thread is doing so. */
void sw_deliveries_drain(sw_deliveries *queue);

/*
 * For a thread that must not be kept: a drain lasts as long as the others keep the queue filled. Unless another thread
 * is draining, handles one delivery, or a tick if there is none. Returns whether more are left to this thread.
 */
bool sw_deliveries_step(sw_deliveries *queue);

#endif
