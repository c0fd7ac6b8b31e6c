// Raising the limit of our own stack costs nothing, but `ulimit -s` may forbid it. A thread's stack
// is ordinary memory, which that limit does not bind. Pages that are not touched cost nothing.
#include "cli/stack.h"

#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>

#include "base/arena.h"
#include "parser/parser.h"

enum {
    LEVEL_SIZE = 12 << 10, // for a level of the tree in the hungriest phase, even with sanitizers
    OTHER_SIZE = 1 << 20,  // for all else, of which jansson's 2,048 levels are the most
    // Linux keeps 128 MiB free below the stack, whatever the limit was when the program started.
    STACK_SIZE = 120 << 20,
};

_Static_assert(OTHER_SIZE + MAX_TREE_HEIGHT * LEVEL_SIZE <= STACK_SIZE, "the deepest tree fits");

typedef struct {
    void (*work)(void *context);
    void *context;
    sigset_t blocked_signals;
} Call;

static rlim_t grow_own_stack(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) != 0)
        return 0;
    rlim_t old = limit.rlim_cur;
    limit.rlim_cur = limit.rlim_max < STACK_SIZE ? limit.rlim_max : STACK_SIZE;
    return old < limit.rlim_cur && setrlimit(RLIMIT_STACK, &limit) == 0 ? limit.rlim_cur : old;
}

static void *start_thread(void *argument)
{
    Call *call = argument;
    pthread_sigmask(SIG_SETMASK, &call->blocked_signals, NULL);
    call->work(call->context);
    return NULL;
}

// The waiting thread blocks all signals, so that they reach the one that works.
static bool call_in_thread(Call *call)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &call->blocked_signals);
    pthread_t thread;
    bool has_started = pthread_attr_setstacksize(&attributes, STACK_SIZE) == 0 &&
                       pthread_create(&thread, &attributes, start_thread, call) == 0;
    if (has_started)
        pthread_join(thread, NULL);
    pthread_sigmask(SIG_SETMASK, &call->blocked_signals, NULL);
    pthread_attr_destroy(&attributes);
    return has_started;
}

void call_with_large_stack(void (*work)(void *context), void *context)
{
    rlim_t size = grow_own_stack();
    if (size < STACK_SIZE) {
        if (call_in_thread(&(Call){.work = work, .context = context}))
            return;
        if (size < OTHER_SIZE + LEVEL_SIZE)
            out_of_memory();
        limit_tree_height((uint32_t)((size - OTHER_SIZE) / LEVEL_SIZE));
    }
    work(context);
}
