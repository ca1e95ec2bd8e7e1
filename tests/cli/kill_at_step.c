/* Preloaded by a test: kills the program just before or after a rename, at the step that KILL_AT_STEP gives. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static void step(void)
{
    static long steps;
    const char *last = getenv("KILL_AT_STEP");
    if (last && ++steps == strtol(last, NULL, 10))
        raise(SIGKILL);
}

int rename(const char *from, const char *to)
{
    step();
    int result = renameat(AT_FDCWD, from, AT_FDCWD, to);
    step();
    return result;
}
