/*
 * One log being read, by any number of threads. Each takes the next chunk and parses it while the others take theirs.
 * Chunks are folded in order, by whichever thread finds the next one ready; the others go on without waiting.
 * Between chunks, a thread records the rows that have been delivered.
 */
#ifndef SW_INGEST_READING_H
#define SW_INGEST_READING_H

#include "ingest/chunks.h"
#include "ingest/deliveries.h"
#include "ingest/parse/parser.h"

#include <stdatomic.h>

typedef struct sw_reading sw_reading;

/* What all the readings of one ingest share. */
typedef struct {
    sw_deliveries *deliveries;
    atomic_bool stopping;
    atomic_uint_fast64_t last_stream;
    atomic_int_fast64_t bytes_read, bytes_found, bytes_decoded;
} sw_readings;

/* Takes over the log. */
sw_reading *sw_reading_new(sw_readings *all, sw_log *log);
void sw_reading_free(sw_reading *reading);

/* A thread's parser and chunks. */
typedef struct sw_desk sw_desk;

sw_desk *sw_desk_new(bool use_shapes);
void sw_desk_free(sw_desk *desk);

/* Works until the log has no chunk left to take, or the ingest is stopping. */
void sw_reading_work(sw_reading *reading, sw_desk *desk);

#endif
