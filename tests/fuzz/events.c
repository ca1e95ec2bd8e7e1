/* Events in any order, with any values, fold into rows without a crash, a leak or an overflow. */
#include "ingest/fold/fold.h"
#include "ingest/parse/blocks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_malloc0(size + 1 + SW_BLOCK_PADDING);
    memcpy(text, data, size);
    text[size] = '\n';
    sw_parser *parser = sw_parser_new(true);
    sw_fold *fold = sw_fold_new("log");
    sw_parsed_lines lines = {0};
    sw_parser_lines(parser, text, size + 1, &lines);
    for (size_t i = 0; i < lines.count && !sw_fold_is_over(fold, &lines.items[i]); i++)
        sw_fold_line(fold, parser, &lines.items[i], (sw_place){"log", (int64_t)i + 1});
    const sw_run_row *run = sw_fold_finish(fold, parser, false);
    g_assert(!run || (run->run_id && run->events + run->skipped_lines <= (int64_t)lines.count));
    sw_fold_free(fold);
    sw_parsed_lines_clear(&lines);
    sw_parser_free(parser);
    return 0;
}
