/* Recognises compressed streams by their first bytes, and decodes them. */
#ifndef SW_SOURCE_CODEC_H
#define SW_SOURCE_CODEC_H

#include "source/stream.h"

/* The limits of docs/logs.md. */
#define SW_MAX_CODEC_LAYERS 4
#define SW_MAX_BLOCK_SIZE (64 << 20)
#define SW_MAX_EXPANSION 2000
#define SW_FREE_EXPANSION ((int64_t)1 << 30)

/* The plain bytes of a stream, however it is compressed. Takes `stored`, which lasts as long as the result. */
sw_window *sw_decode(sw_window *stored);

/* Fails if so few bytes cannot honestly have become so many. */
sw_status sw_check_expansion(int64_t stored, int64_t expanded, sw_error *error);

bool sw_is_compressed(sw_window *window);

/* The two families of codecs. Each `_of` is NULL if a stream that starts so is in none; each `_new` takes the input. */
typedef struct sw_frame_codec sw_frame_codec;
const sw_frame_codec *sw_frame_codec_of(const char *head, size_t length);
sw_stream *sw_frame_decoder_new(const sw_frame_codec *codec, sw_window *input);

typedef struct sw_block_codec sw_block_codec;
const sw_block_codec *sw_block_codec_of(const char *head, size_t length);
sw_stream *sw_block_decoder_new(const sw_block_codec *codec, sw_window *input);

#endif
