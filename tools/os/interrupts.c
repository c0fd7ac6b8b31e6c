#include "tools/os/interrupts.h"

#include "base/arena.h"

static const int interrupts[] = {SIGHUP, SIGINT, SIGTERM};

// A signal that is held waits even if it is ignored, as under `nohup`. So those are left out.
static sigset_t heeded_interrupts(void)
{
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        struct sigaction action;
        if (sigaction(interrupts[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, interrupts[i]);
    }
    return set;
}

sigset_t interrupts_hold(void)
{
    sigset_t set = heeded_interrupts(), before;
    sigprocmask(SIG_BLOCK, &set, &before);
    return before;
}

void interrupts_restore(const sigset_t *before)
{
    sigprocmask(SIG_SETMASK, before, NULL);
}

int waiting_interrupt(void)
{
    sigset_t waiting;
    sigpending(&waiting);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        if (sigismember(&waiting, interrupts[i]) == 1)
            return interrupts[i];
    return 0;
}

void interrupts_allow(void)
{
    sigset_t set = heeded_interrupts();
    sigprocmask(SIG_UNBLOCK, &set, NULL);
}
