/* `recode LOG` prints a log's decoded bytes; `recode CODEC BLOCK_SIZE` encodes standard input. */
#include "encode.h"
#include "source/source.h"

#include <stdio.h>

static char buffer[256 * 1024];

static int print_decoded(const char *location)
{
    sw_finder *finder = sw_finder_new(&location, 1, NULL);
    sw_error error = {.message = "no log"};
    sw_log *log;
    sw_read_result result = sw_finder_next(finder, &log, &error) == SW_OK && log ? SW_READ_BYTES : SW_READ_GAP;
    for (size_t length; result != SW_READ_END && result != SW_READ_GAP;) {
        result = sw_log_read(log, buffer, sizeof buffer, &length, &error);
        if (result == SW_READ_BYTES)
            fwrite(buffer, 1, length, stdout);
    }
    sw_log_free(log);
    sw_finder_free(finder);
    if (result == SW_READ_GAP)
        fprintf(stderr, "%s\n", error.message);
    return result == SW_READ_GAP;
}

static int print_encoded(const char *codec, size_t block_size)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    while (!feof(stdin) && !ferror(stdin))
        g_string_append_len(plain, buffer, (gssize)fread(buffer, 1, sizeof buffer, stdin));
    g_autoptr(GByteArray) out = encode(codec, plain->str, plain->len, block_size);
    return fwrite(out->data, 1, out->len, stdout) != out->len;
}

int main(int count, char **arguments)
{
    if (count == 2)
        return print_decoded(arguments[1]);
    return count == 3 ? print_encoded(arguments[1], g_ascii_strtoull(arguments[2], NULL, 10)) : 2;
}
