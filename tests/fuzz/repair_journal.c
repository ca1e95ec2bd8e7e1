/* A journal that is accepted names no file outside its folders, and is the same after it is written and read again. */
#include "writer/repair/journal.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(sw_journal) journal = NULL, again = NULL;
    sw_error error = {0};
    if (sw_journal_parse("journal", text, &journal, &error) != SW_OK) {
        g_assert(g_str_has_prefix(error.message, "journal"));
        return 0;
    }
    for (guint i = 0; i < journal->repairs->len; i++) {
        const GPtrArray *moves = ((sw_journal_repair *)journal->repairs->pdata[i])->moves;
        for (guint j = 0; j < moves->len; j++) {
            g_autofree char *place = g_canonicalize_filename(((sw_entry *)moves->pdata[j])->path, "/table");
            g_assert(g_str_has_prefix(place, "/table/"));
        }
    }
    g_autofree char *written = sw_journal_format(journal);
    g_assert(sw_journal_parse("journal", written, &again, &error) == SW_OK);
    g_autofree char *rewritten = sw_journal_format(again);
    g_assert(strcmp(written, rewritten) == 0);
    return 0;
}
