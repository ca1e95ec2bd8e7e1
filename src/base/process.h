/* Running a helper program, with no shell between. */
#ifndef SW_BASE_PROCESS_H
#define SW_BASE_PROCESS_H

#include "base/error.h"

#include <stdbool.h>

typedef struct {
    const char *const *arguments; /* the program, looked up in PATH, and so on; ended by NULL */
    const char *const
        *defaults;         /* names and values in turn, ended by NULL: variables to set unless they are. Or NULL. */
    const char *input;     /* its standard input, the one safe way to hand it a secret. Or NULL. */
    bool ends_with_thread; /* killed when the thread that started it ends, however that happens */
} sw_command;

typedef struct sw_process sw_process;

/* A program that is missing gives a message that says to install it. */
sw_status sw_process_start(const sw_command *command, sw_process **process, sw_error *error);
/* Kills it if it still runs. */
void sw_process_free(sw_process *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sw_process, sw_process_free)

/* The descriptor of its standard output, which the process owns. */
int sw_process_output(const sw_process *process);
/* Reads its standard output to the end, or fails past `limit` bytes. */
sw_status sw_process_collect(sw_process *process, GString *output, size_t limit, sw_error *error);
/* Waits for it. Unless it exits with 0 the message is the last line of its standard error. A signal is status -1. */
sw_status sw_process_finish(sw_process *process, int *exit_status, sw_error *error);

#endif
