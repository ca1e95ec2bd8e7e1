/* Whatever lines came before, the shape cache accepts the lines that yajl accepts, and gives the same tokens. */
#include "ingest/parse/blocks.h"
#include "ingest/parse/parser.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void assert_same_tokens(const sw_event *a, const sw_event *b)
{
    g_assert(a->end - a->begin == b->end - b->begin);
    for (const sw_token *x = a->begin, *y = b->begin; x < a->end; x++, y++) {
        g_assert(x->field == y->field && x->kind == y->kind && x->length == y->length);
        g_assert(x->kind == SW_TOKEN_TEXT ? memcmp(x->text, y->text, x->length) == 0 : x->number == y->number);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Twice over, so that each line also meets the shapes of those after it. */
    size_t length = 2 * (size + 1);
    g_autofree char *text = g_malloc0(length + SW_BLOCK_PADDING);
    memcpy(text, data, size);
    text[size] = '\n';
    memcpy(text + size + 1, text, size + 1);

    sw_parser *cached = sw_parser_new(true), *plain = sw_parser_new(false);
    sw_parsed_lines lines = {0}, expected = {0};
    sw_parser_lines(cached, text, length, &lines);
    sw_parser_lines(plain, text, length, &expected);
    g_assert(lines.count == expected.count);
    for (size_t i = 0; i < lines.count; i++) {
        g_assert(lines.items[i].kind == expected.items[i].kind && lines.items[i].status == expected.items[i].status);
        sw_event event, expected_event;
        sw_event_of_line(&lines.items[i], &event);
        sw_event_of_line(&expected.items[i], &expected_event);
        assert_same_tokens(&event, &expected_event);
    }
    sw_parsed_lines_clear(&lines);
    sw_parsed_lines_clear(&expected);
    sw_parser_free(cached);
    sw_parser_free(plain);
    return 0;
}
