#include "source/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum {
    COPY_SIZE = 256 * 1024,
    /* Pieces go to the disk only once those in memory add up to this. */
    MEMORY_BUDGET = 16 * 1024 * 1024,
    DISK_BLOCK = 4096,
};

struct sw_spool {
    atomic_int references;
    atomic_llong in_memory;
    int descriptor; /* -1 until the first write */
    int64_t end;
};

struct sw_piece {
    sw_spool *spool;
    char *head; /* the first bytes, which are all of a small piece */
    int64_t head_size;
    int64_t offset, size; /* where the rest is in the spool, and the size of both */
    char *loss;
    sw_status loss_status;
};

sw_spool *sw_spool_new(void)
{
    sw_spool *spool = g_new0(sw_spool, 1);
    spool->references = 1;
    spool->descriptor = -1;
    return spool;
}

void sw_spool_release(sw_spool *spool)
{
    if (!spool || --spool->references)
        return;
    if (spool->descriptor >= 0)
        close(spool->descriptor);
    g_free(spool);
}

static bool write_to_disk(sw_spool *spool, const char *bytes, size_t length)
{
    if (spool->descriptor < 0) {
        g_autofree char *path = g_build_filename(g_get_tmp_dir(), "sparkwright-XXXXXX", NULL);
        spool->descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
        if (spool->descriptor < 0)
            return false;
        unlink(path);
    }
    while (length) {
        ssize_t count = TEMP_FAILURE_RETRY(pwrite(spool->descriptor, bytes, length, spool->end));
        if (count < 0)
            return false;
        bytes += count;
        length -= (size_t)count;
        spool->end += count;
    }
    return true;
}

static bool append(sw_piece *piece, const char *bytes, size_t length)
{
    sw_spool *spool = piece->spool;
    if (piece->size == piece->head_size && spool->in_memory + (int64_t)length <= MEMORY_BUDGET) {
        piece->head = g_realloc(piece->head, (size_t)piece->head_size + length);
        memcpy(piece->head + piece->head_size, bytes, length);
        piece->head_size += (int64_t)length;
        spool->in_memory += (int64_t)length;
    } else if (!write_to_disk(spool, bytes, length)) {
        return false;
    }
    piece->size += (int64_t)length;
    return true;
}

sw_piece *sw_spool_add(sw_spool *spool, sw_stream *stream)
{
    /* Only whole blocks can be given back. */
    spool->end = (spool->end + DISK_BLOCK - 1) / DISK_BLOCK * DISK_BLOCK;
    spool->references++;
    sw_piece *piece = g_new(sw_piece, 1);
    *piece = (sw_piece){spool, .offset = spool->end};

    g_autofree char *buffer = g_malloc(COPY_SIZE);
    sw_error error;
    sw_read_result result;
    do {
        size_t length;
        result = stream->read(stream, buffer, COPY_SIZE, &length, &error);
        if (result == SW_READ_BYTES && !append(piece, buffer, length))
            result = sw_gap(&error, SW_ERROR_IO, "cannot keep a copy in %s: %s (TMPDIR names another folder)",
                            g_get_tmp_dir(), g_strerror(errno));
    } while (result == SW_READ_BYTES);
    if (result == SW_READ_GAP) {
        piece->loss = g_strdup(error.message);
        piece->loss_status = error.status;
    }
    return piece;
}

int64_t sw_piece_size(const sw_piece *piece)
{
    return piece->size;
}

const char *sw_piece_loss(const sw_piece *piece)
{
    return piece->loss;
}

void sw_piece_free(sw_piece *piece)
{
    if (!piece)
        return;
    int64_t blocks = (piece->size - piece->head_size + DISK_BLOCK - 1) / DISK_BLOCK;
    /* Where the file system cannot do this, the room comes back with the whole spool. */
    if (blocks)
        fallocate(piece->spool->descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, piece->offset,
                  blocks * DISK_BLOCK);
    piece->spool->in_memory -= piece->head_size;
    sw_spool_release(piece->spool);
    g_free(piece->head);
    g_free(piece->loss);
    g_free(piece);
}

typedef struct {
    sw_stream stream;
    const sw_piece *piece;
    int64_t position;
    bool has_ended;
} piece_stream;

static sw_read_result read_piece(sw_stream *stream, char *buffer, size_t capacity, size_t *length, sw_error *error)
{
    piece_stream *self = (piece_stream *)stream;
    const sw_piece *piece = self->piece;
    if (self->has_ended)
        return SW_READ_END;
    if (self->position == piece->size) {
        self->has_ended = true;
        return piece->loss ? sw_gap(error, piece->loss_status, "%s", piece->loss) : SW_READ_END;
    }
    if (self->position < piece->head_size) {
        *length = MIN(capacity, (size_t)(piece->head_size - self->position));
        memcpy(buffer, piece->head + self->position, *length);
    } else {
        size_t wanted = MIN(capacity, (size_t)(piece->size - self->position));
        int64_t offset = piece->offset + self->position - piece->head_size;
        ssize_t count = TEMP_FAILURE_RETRY(pread(piece->spool->descriptor, buffer, wanted, offset));
        self->has_ended = count <= 0;
        if (self->has_ended)
            return sw_gap(error, SW_ERROR_IO, "cannot read its temporary copy: %s", g_strerror(errno));
        *length = (size_t)count;
    }
    self->position += (int64_t)*length;
    return SW_READ_BYTES;
}

static void free_piece_stream(sw_stream *stream)
{
    g_free(stream);
}

sw_stream *sw_piece_open(const sw_piece *piece)
{
    piece_stream *self = g_new(piece_stream, 1);
    *self = (piece_stream){{read_piece, free_piece_stream}, piece, 0, false};
    return &self->stream;
}
