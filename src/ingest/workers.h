/* The threads that read. Each takes a log of its own while there are any, and then helps with the open ones. */
#ifndef SW_INGEST_WORKERS_H
#define SW_INGEST_WORKERS_H

#include "ingest/reading.h"

typedef struct sw_workers sw_workers;

sw_workers *sw_workers_new(sw_finder *finder, sw_readings *readings, bool use_shapes);

/* Returns how many threads started. Each of them ends with SW_DELIVER_END. */
int sw_workers_start(sw_workers *workers, int count);

/* While held, no new log is begun, so that the open ones end and can be committed. */
void sw_workers_hold(sw_workers *workers, bool held);

/* Call it once every thread has delivered its end. */
void sw_workers_free(sw_workers *workers);

#endif
