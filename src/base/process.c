#include "base/process.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

struct sw_process {
    char *program;
    GPid pid; /* 0 once it has been waited for */
    int output, complaints;
};

static void prepare_child(void *context)
{
    const sw_command *command = context;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (command->ends_with_thread)
        prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* A file in memory, so that neither side can block on a full pipe. -1 on failure. */
static int memory_file(const char *text)
{
    int descriptor = memfd_create("sparkwright", MFD_CLOEXEC);
    if (descriptor < 0 || pwrite(descriptor, text, strlen(text), 0) == (ssize_t)strlen(text))
        return descriptor;
    close(descriptor);
    return -1;
}

static sw_status spawn(const sw_command *command, int input, sw_process *process, sw_error *error)
{
    if (input < 0 || process->complaints < 0)
        return sw_fail(error, SW_ERROR_IO, "cannot run %s: %s", process->program, g_strerror(errno));
    g_auto(GStrv) environment = g_get_environ();
    for (const char *const *pair = command->defaults; pair && *pair; pair += 2)
        environment = g_environ_setenv(environment, pair[0], pair[1], FALSE);
    g_autoptr(GError) failure = NULL;
    if (g_spawn_async_with_pipes_and_fds(NULL, command->arguments, (const char *const *)environment,
                                         G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES,
                                         prepare_child, (void *)command, input, -1, process->complaints, NULL, NULL, 0,
                                         &process->pid, NULL, &process->output, NULL, &failure))
        return SW_OK;
    if (g_error_matches(failure, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
        return sw_fail(error, SW_ERROR_IO,
                       "this needs %s, which is not on PATH: install it, as with `sudo apt install %s`",
                       process->program, process->program);
    return sw_fail(error, SW_ERROR_IO, "%s", failure->message);
}

sw_status sw_process_start(const sw_command *command, sw_process **started, sw_error *error)
{
    g_autoptr(sw_process) process = g_new(sw_process, 1);
    *process = (sw_process){g_strdup(command->arguments[0]), 0, -1, memory_file("")};
    int input = memory_file(command->input ? command->input : "");
    sw_status status = spawn(command, input, process, error);
    if (input >= 0)
        close(input);
    *started = status == SW_OK ? g_steal_pointer(&process) : NULL;
    return status;
}

void sw_process_free(sw_process *process)
{
    if (!process)
        return;
    if (process->pid) {
        kill(process->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(process->pid, NULL, 0));
    }
    if (process->output >= 0)
        close(process->output);
    if (process->complaints >= 0)
        close(process->complaints);
    g_free(process->program);
    g_free(process);
}

int sw_process_output(const sw_process *process)
{
    return process->output;
}

sw_status sw_process_collect(sw_process *process, GString *output, size_t limit, sw_error *error)
{
    char buffer[65536];
    ssize_t count;
    while ((count = TEMP_FAILURE_RETRY(read(process->output, buffer, sizeof buffer))) > 0) {
        g_string_append_len(output, buffer, count);
        if (output->len > limit)
            return sw_fail(error, SW_ERROR_LIMIT, "%s gave more than the limit of %zu MiB", process->program,
                           limit >> 20);
    }
    return count < 0 ? sw_fail(error, SW_ERROR_IO, "%s: %s", process->program, g_strerror(errno)) : SW_OK;
}

sw_status sw_process_finish(sw_process *process, int *exit_status, sw_error *error)
{
    int status = 0;
    pid_t waited = TEMP_FAILURE_RETRY(waitpid(process->pid, &status, 0));
    process->pid = 0;
    *exit_status = waited > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if (*exit_status == 0)
        return SW_OK;
    char tail[1500] = "";
    off_t start = MAX(0, lseek(process->complaints, 0, SEEK_END) - (off_t)(sizeof tail - 1));
    if (*exit_status < 0 || pread(process->complaints, tail, sizeof tail - 1, start) <= 0)
        return sw_fail(error, SW_ERROR_IO, "%s %s", process->program, *exit_status < 0 ? "was killed" : "failed");
    const char *newline = strrchr(g_strchomp(tail), '\n');
    return sw_fail(error, SW_ERROR_IO, "%s", newline ? newline + 1 : tail);
}
