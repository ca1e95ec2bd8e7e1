#include "base/figure.h"
#include "ingest/fold/state.h"

void sw_json_add_text(sw_fold *fold, const char *text)
{
    yajl_gen_string(fold->json, (const unsigned char *)text, strlen(text));
}

void sw_json_add_number(sw_fold *fold, int64_t number)
{
    char text[SW_FIGURE_BYTES];
    yajl_gen_number(fold->json, text, (size_t)(sw_put_figure(text, number) - text));
}

const char *sw_json_take(sw_fold *fold, GStringChunk *texts)
{
    const unsigned char *text = NULL;
    size_t length = 0;
    yajl_gen_get_buf(fold->json, &text, &length);
    const char *copy = g_string_chunk_insert_len(texts, (const char *)text, (gssize)length);
    yajl_gen_clear(fold->json);
    yajl_gen_reset(fold->json, NULL);
    return copy;
}
