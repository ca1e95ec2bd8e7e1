/* A temporary file without a name, for what cannot be read twice or out of order: members of archives, downloads. */
#ifndef SW_SOURCE_SPOOL_H
#define SW_SOURCE_SPOOL_H

#include "source/stream.h"

/* One thread writes to a spool. Its pieces outlive it, and any thread may read them. */
typedef struct sw_spool sw_spool;
typedef struct sw_piece sw_piece;

sw_spool *sw_spool_new(void);
void sw_spool_release(sw_spool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_spool, sw_spool_release)

/* Copies a stream up to its end or its first gap, which the piece repeats. A failure to write becomes such a gap. */
sw_piece *sw_spool_add(sw_spool *spool, sw_stream *stream);

int64_t sw_piece_size(const sw_piece *piece);
/* Why the piece is not whole, or NULL. */
const char *sw_piece_loss(const sw_piece *piece);
/* The piece must outlast the stream. */
sw_stream *sw_piece_open(const sw_piece *piece);
/* Gives its room on the disk back. */
void sw_piece_free(sw_piece *piece);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_piece, sw_piece_free)

#endif
