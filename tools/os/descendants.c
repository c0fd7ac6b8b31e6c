// A process names only its parent. So we read the whole list, and move a process to the front once
// its parent is there.
#include "tools/os/descendants.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "base/arena.h"
#include "base/file.h"

// The fields of /proc/PID/stat, as proc(5) numbers them.
enum { PARENT = 4, FIRST_TIME = 14, LAST_TIME = 17, RESIDENT_PAGES = 24 };

typedef struct {
    pid_t id, parent;
    char state;
    long long ticks, pages;
} Process;

typedef VECTOR(Process) Processes;

static bool read_process(Arena *arena, const char *name, Process *process)
{
    enum { MOST_BYTES = 4096 };
    *process = (Process){.id = (pid_t)strtol(name, NULL, 10)};
    Text line;
    if (process->id <= 0 ||
        file_read(arena, arena_format(arena, "/proc/%s/stat", name), MOST_BYTES, &line) != 0)
        return false;
    char *rest = strrchr(line.bytes, ')'); // the program's name may hold anything
    if (!rest || strlen(rest) < strlen(") R "))
        return false;
    process->state = rest[2];
    rest += strlen(") R");
    for (int field = PARENT; field <= RESIDENT_PAGES; field++) {
        long long value = strtoll(rest, &rest, 10);
        if (field == PARENT)
            process->parent = (pid_t)value;
        else if (field >= FIRST_TIME && field <= LAST_TIME)
            process->ticks += value;
        else if (field == RESIDENT_PAGES)
            process->pages = value;
    }
    return true;
}

static Processes list_processes(Arena *arena)
{
    Processes all = {0};
    DIR *folder = opendir("/proc");
    if (!folder)
        return all;
    Process process;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        if (read_process(arena, entry->d_name, &process) && process.id != getpid())
            VECTOR_PUSH(arena, &all, process);
    closedir(folder);
    return all;
}

static Processes list_descendants(Arena *arena, pid_t ancestor)
{
    Processes all = list_processes(arena);
    uint32_t found = 0;
    for (uint32_t next = 0; next <= found; next++) {
        pid_t parent = next == 0 ? ancestor : all.items[next - 1].id;
        for (uint32_t i = found; i < all.count; i++) {
            Process process = all.items[i];
            if (process.parent == parent || process.id == ancestor) {
                all.items[i] = all.items[found];
                all.items[found++] = process;
            }
        }
    }
    all.count = found;
    return all;
}

Usage descendants_usage(pid_t ancestor)
{
    Arena arena = {0};
    Processes descendants = list_descendants(&arena, ancestor);
    Usage usage = {.count = descendants.count};
    for (uint32_t i = 0; i < descendants.count; i++) {
        const Process *process = &descendants.items[i];
        usage.seconds += (double)process->ticks / (double)sysconf(_SC_CLK_TCK);
        usage.memory += (uint64_t)(process->pages * sysconf(_SC_PAGESIZE));
        usage.is_ready |= process->state == 'R' || process->state == 'D';
    }
    arena_free(&arena);
    return usage;
}

void descendants_adopt(void)
{
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
}

void descendants_end(void)
{
    for (pid_t ended = 0; ended >= 0; ended = waitpid(-1, NULL, WNOHANG)) {
        if (ended > 0 || waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) != 0)
            continue;
        Arena arena = {0};
        Processes left = list_descendants(&arena, getpid());
        bool has_killed = false;
        for (uint32_t i = 0; i < left.count; i++)
            has_killed |= kill(left.items[i].id, SIGKILL) == 0;
        arena_free(&arena);
        if (!has_killed)
            return;
        waitpid(-1, NULL, 0);
    }
}
