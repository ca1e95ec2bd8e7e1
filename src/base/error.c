#include "base/error.h"

#include <string.h>

void sw_error_set(sw_error *error, sw_status status, const char *format, ...)
{
    /* Formatted aside, so that the arguments may quote the error's present message. */
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(message, (gssize)MIN(strlen(message), sizeof error->message - 4));
    error->status = status;
    g_strlcpy(error->message, valid, sizeof error->message);
}
