// A job enforces its own time limit with an alarm, so the parent only has to wait for pipes.
#include "grader/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/interrupts.h"

enum { MOST_WORKERS = 128, READ_SIZE = 16384 };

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

unsigned processor_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

unsigned at_most_unsigned(uint64_t number)
{
    return number < INT_MAX ? (unsigned)number : INT_MAX;
}

static _Noreturn void work_and_leave(const Jobs *jobs, size_t index, int pipe_end)
{
    interrupts_allow();
    signal(SIGALRM, SIG_DFL);
    alarm(jobs->seconds);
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
    Buffer mishap = {0};
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        buffer_format(&mishap, "stopped by the wall-clock limit of %u s", pool->jobs->seconds);
    else if (WIFSIGNALED(status))
        buffer_format(&mishap, "the process crashed with signal %d", WTERMSIG(status));
    else if (WEXITSTATUS(status) != EXIT_SUCCESS)
        buffer_format(&mishap, "the process ended early with status %d", WEXITSTATUS(status));
    pool->jobs->collect(pool->jobs->context, worker->index, buffer_text(&worker->reply),
                        mishap.length ? buffer_string(&mishap) : NULL);
    buffer_free(&mishap);
    buffer_free(&worker->reply);
    pool->busy--;
    *worker = pool->workers[pool->busy];
    pool->pipes[place] = pool->pipes[pool->busy];
}

static void read_replies(Pool *pool)
{
    if (pool->busy == 0 || poll(pool->pipes, pool->busy, -1) <= 0)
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

int jobs_run(const Jobs *jobs)
{
    Pool pool = {.jobs = jobs};
    fflush(NULL); // or a job would inherit what is buffered, and might write it again
    for (size_t next = 0; next < jobs->count || pool.busy > 0;) {
        if (interrupt_is_waiting())
            next = jobs->count;
        bool has_room = pool.busy == 0 || (pool.busy < jobs->at_once && pool.busy < MOST_WORKERS);
        if (next < jobs->count && has_room) {
            int error = start_job(&pool, next);
            if (!error) {
                next++;
                continue;
            }
            if (pool.busy == 0)
                return error;
        }
        read_replies(&pool);
    }
    return 0;
}
