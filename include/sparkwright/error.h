#ifndef SPARKWRIGHT_ERROR_H
#define SPARKWRIGHT_ERROR_H

/* What a call returns. Anything but SW_OK comes with a message in the caller's sw_error. */
typedef enum {
    SW_OK = 0,
    SW_ERROR_USAGE,     /* the arguments ask for something that cannot be done */
    SW_ERROR_INPUT,     /* a file is not what it should be */
    SW_ERROR_IO,        /* the system, a server or a helper program failed */
    SW_ERROR_LIMIT,     /* past a limit stated in docs/reliability.md */
    SW_ERROR_STORE,     /* the store is foreign, newer, read-only or broken, or SQL failed */
    SW_ERROR_CANCELLED, /* the caller asked to stop */
} sw_status;

/* Owned by the caller, usually on its stack. The message names the file, the line and the cause where there are any. */
typedef struct {
    sw_status status;
    char message[2048];
} sw_error;

#endif
