#ifndef SW_BASE_ERROR_H
#define SW_BASE_ERROR_H

#include <glib.h>
#include <sparkwright/error.h>

void sw_error_set(sw_error *error, sw_status status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Fills the error and yields its status: `return sw_fail(error, SW_ERROR_IO, "%s: %s", path, g_strerror(errno));` */
#define sw_fail(error, status, ...) (sw_error_set((error), (status), __VA_ARGS__), (status))

/* Returns from the caller if a call fails. Safe only where g_autoptr and its kin hold every resource. */
#define SW_TRY(call)                                                                                                   \
    do {                                                                                                               \
        sw_status tried = (call);                                                                                      \
        if (tried != SW_OK)                                                                                            \
            return tried;                                                                                              \
    } while (0)

#endif
