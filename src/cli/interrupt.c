#include "cli/frame.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    SECONDS_TO_TIDY_UP = 3
};

/* The program's only mutable global: a signal handler can be given nothing else. */
static atomic_int received;

static void end_by_signal(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void give_up(int number G_GNUC_UNUSED)
{
    end_by_signal(received);
}

/* The alarm ends a program that is blocked on a pipe or a lock. */
static void take_note(int number)
{
    if (atomic_exchange(&received, number))
        end_by_signal(number);
    alarm(SECONDS_TO_TIDY_UP);
}

static void handle(int number, void (*handler)(int))
{
    struct sigaction action = {0};
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
        return;
    action = (struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(number, &action, NULL);
}

void cli_defer_interrupts(void)
{
    handle(SIGALRM, give_up);
    handle(SIGINT, take_note);
    handle(SIGTERM, take_note);
}

void cli_allow_interrupts(void)
{
    handle(SIGINT, SIG_DFL);
    handle(SIGTERM, SIG_DFL);
}

bool cli_interrupted(void)
{
    return received != 0;
}

void cli_resume_interrupt(void)
{
    if (received)
        end_by_signal(received);
}
