// A job enforces its own time limit with a timer, so the parent only has to wait for pipes, and to
// pass an interrupt on.
#include "tools/os/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "base/text.h"
#include "tools/os/interrupts.h"
#include "tools/os/process.h"

enum { MOST_WORKERS = 128, READ_SIZE = 16384, INTERRUPT_CHECK_MILLISECONDS = 50 };

#define MACHINE_FAILURE "a process of Ite's "

typedef struct {
    pid_t process;
    size_t index;
    Buffer reply;
} Worker;

typedef struct {
    const Jobs *jobs;
    Worker workers[MOST_WORKERS];
    struct pollfd pipes[MOST_WORKERS];
    unsigned busy;
} Pool;

unsigned at_most_unsigned(uint64_t number)
{
    return number < INT_MAX ? (unsigned)number : INT_MAX;
}

static _Noreturn void work_and_leave(const Jobs *jobs, size_t index, int pipe_end)
{
    interrupts_allow();
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGTERM); // a parent that is killed outright can pass nothing on
#endif
    signal(SIGPROF, SIG_DFL);
    signal(SIGALRM, SIG_DFL);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = jobs->seconds}, NULL);
    alarm(at_most_unsigned((uint64_t)jobs->seconds * WALL_CLOCK_FACTOR));
    fcntl(pipe_end, F_SETFD, FD_CLOEXEC);
    FILE *reply = fdopen(pipe_end, "w");
    if (reply)
        jobs->work(jobs->context, index, reply);
    _exit(reply && fclose(reply) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static int start_job(Pool *pool, size_t index)
{
    int ends[2];
    if (pipe(ends) != 0)
        return errno;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    pid_t process = fork();
    int error = process < 0 ? errno : 0;
    if (process == 0) {
        close(ends[0]);
        work_and_leave(pool->jobs, index, ends[1]);
    }
    close(ends[1]);
    if (error) {
        close(ends[0]);
        return error;
    }
    pool->workers[pool->busy] = (Worker){.process = process, .index = index};
    pool->pipes[pool->busy++] = (struct pollfd){.fd = ends[0], .events = POLLIN};
    return 0;
}

static void finish_job(Pool *pool, unsigned place)
{
    Worker *worker = &pool->workers[place];
    close(pool->pipes[place].fd);
    int status = 0;
    while (waitpid(worker->process, &status, 0) < 0 && errno == EINTR)
        continue;
    Buffer failure = {0};
    int cause = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (cause == SIGPROF)
        buffer_format(&failure, "stopped by the limit of %u s on processor time",
                      pool->jobs->seconds);
    else if (cause == SIGALRM)
        buffer_add_string(&failure, MACHINE_FAILURE "got too little processor time to finish");
    else if (cause == SIGKILL || cause == SIGTERM)
        buffer_add_string(&failure, MACHINE_FAILURE "was killed, perhaps for lack of memory");
    else if (cause)
        buffer_format(&failure, "the process crashed with signal %d", cause);
    else if (WEXITSTATUS(status) != EXIT_SUCCESS)
        buffer_format(&failure, MACHINE_FAILURE "ended early with status %d", WEXITSTATUS(status));
    pool->jobs->collect(pool->jobs->context, worker->index, buffer_text(&worker->reply),
                        failure.length ? buffer_string(&failure) : NULL);
    buffer_free(&failure);
    buffer_free(&worker->reply);
    pool->busy--;
    *worker = pool->workers[pool->busy];
    pool->pipes[place] = pool->pipes[pool->busy];
}

static void read_replies(Pool *pool)
{
    if (pool->busy == 0 || poll(pool->pipes, pool->busy, INTERRUPT_CHECK_MILLISECONDS) <= 0)
        return;
    for (unsigned place = pool->busy; place-- > 0;) {
        if (!pool->pipes[place].revents)
            continue;
        char bytes[READ_SIZE];
        ssize_t length = read(pool->pipes[place].fd, bytes, sizeof bytes);
        if (length > 0)
            buffer_add(&pool->workers[place].reply, (Text){bytes, (size_t)length});
        else if (length == 0 || errno != EINTR)
            finish_job(pool, place);
    }
}

bool failure_is_machine_fault(const char *failure)
{
    return failure && text_starts_with(text_of(failure), MACHINE_FAILURE);
}

static int run_all(Pool *pool)
{
    const Jobs *jobs = pool->jobs;
    for (size_t next = 0; next < jobs->count || pool->busy > 0;) {
        int interrupt = waiting_interrupt();
        if (interrupt)
            next = jobs->count;
        for (unsigned place = 0; interrupt && place < pool->busy; place++)
            kill(pool->workers[place].process, interrupt);
        bool has_room =
            pool->busy == 0 || (pool->busy < jobs->at_once && pool->busy < MOST_WORKERS);
        if (next < jobs->count && has_room) {
            int error = start_job(pool, next);
            if (!error) {
                next++;
                continue;
            }
            if (pool->busy == 0)
                return error;
        }
        read_replies(pool);
    }
    return waiting_interrupt() ? EINTR : 0;
}

int jobs_run(const Jobs *jobs)
{
    Pool pool = {.jobs = jobs};
    fflush(NULL); // or a job would inherit what is buffered, and might write it again
    sigset_t before = interrupts_hold();
    int error = run_all(&pool);
    interrupts_restore(&before);
    return error;
}
