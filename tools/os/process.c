#include "tools/os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "tools/os/descendants.h"
#include "tools/os/interrupts.h"

// The first three are numbered as the child knows them. Through the fourth it reports why it could
// not start; a successful exec closes it.
enum { INPUT, OUTPUT, ERRORS, START, PIPE_COUNT };
enum { READ_END, WRITE_END };
enum { MOST_PROCESSES = 512, MOST_GIBIBYTES = 4, CHECKS_PER_SECOND = 5 };

typedef struct {
    const ProcessRequest *request;
    pid_t id;
    int pipes[PIPE_COUNT][2];
    Text unsent;
    Buffer received[PIPE_COUNT];
    double started, last_checked; // by the wall clock
    double busy_seconds, idle_seconds;
} Child;

static void close_end(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static bool open_pipes(Child *child)
{
    for (int i = 0; i < PIPE_COUNT; i++)
        child->pipes[i][READ_END] = child->pipes[i][WRITE_END] = -1;
    for (int i = 0; i < PIPE_COUNT; i++) {
        if (pipe(child->pipes[i]) != 0)
            return false;
        fcntl(child->pipes[i][READ_END], F_SETFD, FD_CLOEXEC);
        fcntl(child->pipes[i][WRITE_END], F_SETFD, FD_CLOEXEC);
    }
    return fcntl(child->pipes[INPUT][WRITE_END], F_SETFL, O_NONBLOCK) == 0;
}

// Gives an errno value, if it comes back at all.
static int become_program(const Child *child)
{
    const ProcessRequest *request = child->request;
    setpgid(0, 0);
    signal(SIGPIPE, SIG_DFL);
    interrupts_allow();
    // If we are killed outright, a busy child must end by itself.
    rlim_t cpu_seconds = 8 * (rlim_t)request->seconds;
    setrlimit(RLIMIT_CPU, &(struct rlimit){cpu_seconds, cpu_seconds});
    for (int i = INPUT; i <= ERRORS; i++)
        dup2(child->pipes[i][i == INPUT ? READ_END : WRITE_END], i);
    if (request->directory && chdir(request->directory) != 0)
        return errno;
    int error = request->prepare ? request->prepare(request->context) : 0;
    if (error)
        return error;
    execvp(request->arguments[0], (char *const *)request->arguments);
    return errno;
}

// Gives 0 or an errno value. We keep the read end of the child's input open, so that writing to a
// child that has gone raises no SIGPIPE.
static int start(Child *child)
{
    if (!open_pipes(child))
        return errno;
    child->id = fork();
    if (child->id < 0)
        return errno;
    int error = 0;
    if (child->id == 0) {
        error = become_program(child);
        _exit(write(child->pipes[START][WRITE_END], &error, sizeof error) < 0 ? 126 : 127);
    }
    for (int i = OUTPUT; i < PIPE_COUNT; i++)
        close_end(&child->pipes[i][WRITE_END]);
    return read(child->pipes[START][READ_END], &error, sizeof error) > 0 ? error : 0;
}

static void send_input(Child *child)
{
    ssize_t sent = write(child->pipes[INPUT][WRITE_END], child->unsent.bytes, child->unsent.length);
    if (sent > 0)
        child->unsent = text_slice(child->unsent, (size_t)sent, child->unsent.length);
}

static void receive(Child *child, int stream)
{
    char piece[1 << 16];
    ssize_t length = read(child->pipes[stream][READ_END], piece, sizeof piece);
    if (length > 0)
        buffer_add(&child->received[stream], (Text){piece, (size_t)length});
    else if (length == 0)
        close_end(&child->pipes[stream][READ_END]);
}

// Moves what is ready through the pipes, and says whether anything was.
static bool exchange(Child *child, int milliseconds)
{
    if (child->unsent.length == 0)
        close_end(&child->pipes[INPUT][WRITE_END]);
    struct pollfd ends[] = {{child->pipes[INPUT][WRITE_END], POLLOUT, 0},
                            {child->pipes[OUTPUT][READ_END], POLLIN, 0},
                            {child->pipes[ERRORS][READ_END], POLLIN, 0}};
    if (poll(ends, COUNT_OF(ends), milliseconds) <= 0)
        return false;
    if (ends[INPUT].revents)
        send_input(child);
    for (int i = OUTPUT; i <= ERRORS; i++) {
        if (ends[i].revents)
            receive(child, i);
    }
    return true;
}

// The child is left unreaped, so that its group's id cannot be reused before we end the group.
static bool has_ended(const Child *child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

// Gives the limit that the child has broken, or PROCESS_EXITED for none.
static ProcessEnd check_usage(Child *child)
{
    double time = now(), interval = time - child->last_checked;
    if (interval < 1.0 / CHECKS_PER_SECOND)
        return PROCESS_EXITED;
    Usage usage = descendants_usage(child->request->adopts_orphans ? getpid() : child->id);
    // If we were held up ourselves, that is not the child's doing.
    if (!usage.is_ready && usage.seconds == child->busy_seconds)
        child->idle_seconds += 1.0 / CHECKS_PER_SECOND;
    child->busy_seconds = usage.seconds;
    child->last_checked = time;
    if (usage.count > MOST_PROCESSES || usage.memory >> 30 >= MOST_GIBIBYTES)
        return PROCESS_OVERGROWN;
    double limit = child->request->seconds;
    bool is_late = child->busy_seconds > limit || child->idle_seconds >= limit ||
                   time - child->started > limit * WALL_CLOCK_FACTOR;
    return is_late ? PROCESS_TIMED_OUT : PROCESS_EXITED;
}

// The end of its output is no sign that a child has ended, nor the reverse: it may have left a
// process behind that holds the pipe. So we look for its end between short waits.
static ProcessEnd follow(Child *child)
{
    size_t limit = child->request->max_output;
    child->started = child->last_checked = now();
    for (;;) {
        bool ended = has_ended(child);
        if (ended)
            kill(-child->id, SIGKILL);
        if (!exchange(child, ended ? 0 : 2) && ended)
            return PROCESS_EXITED;
        if (limit &&
            (child->received[OUTPUT].length > limit || child->received[ERRORS].length > limit))
            return PROCESS_FLOODED;
        if (waiting_interrupt() && !child->request->outlasts_interrupts)
            return PROCESS_TIMED_OUT;
        ProcessEnd broken = ended ? PROCESS_EXITED : check_usage(child);
        if (broken != PROCESS_EXITED)
            return broken;
    }
}

static void reap(const Child *child, ProcessResult *result)
{
    kill(-child->id, SIGKILL);
    kill(child->id, SIGKILL); // it may have left its group
    int status = 0;
    while (waitpid(child->id, &status, 0) < 0 && errno == EINTR)
        continue;
    if (result->end != PROCESS_EXITED)
        return;
    result->end = WIFSIGNALED(status) ? PROCESS_SIGNALLED : PROCESS_EXITED;
    result->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
}

// Linux counts the processes that it has killed for lack of memory. Elsewhere this gives 0.
static unsigned long count_memory_kills(void)
{
    enum { MOST_BYTES = 1 << 16 };
    static const char label[] = "\noom_kill ";
    Arena arena = {0};
    Text counters;
    file_read(&arena, "/proc/vmstat", MOST_BYTES, &counters);
    const char *line = strstr(counters.bytes, label);
    unsigned long count = line ? strtoul(line + strlen(label), NULL, 10) : 0;
    arena_free(&arena);
    return count;
}

ProcessResult process_run(Arena *arena, const ProcessRequest *request)
{
    sigset_t before = interrupts_hold(); // Ctrl-C does not reach the child's process group
    Child child = {.request = request, .unsent = request->input};
    if (request->adopts_orphans)
        descendants_adopt();
    unsigned long memory_kills = count_memory_kills();
    ProcessResult result = {.code = start(&child)};
    result.end = result.code ? PROCESS_NOT_STARTED : follow(&child);
    if (child.id > 0)
        reap(&child, &result);
    if (request->adopts_orphans)
        descendants_end();
    result.was_idle = child.idle_seconds >= request->seconds;
    result.was_starved = result.end == PROCESS_TIMED_OUT && !result.was_idle &&
                         child.busy_seconds <= request->seconds;
    result.lacked_memory = result.code != 0 && count_memory_kills() > memory_kills;
    interrupts_restore(&before);
    for (int i = 0; i < PIPE_COUNT; i++) {
        close_end(&child.pipes[i][READ_END]);
        close_end(&child.pipes[i][WRITE_END]);
    }
    result.output = buffer_finish(&child.received[OUTPUT], arena);
    result.errors = buffer_finish(&child.received[ERRORS], arena);
    return result;
}
