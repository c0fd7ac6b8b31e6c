// A job needs a processor and some memory. Each control group on the way from ours to the root may
// limit either, in the files of version 1 or of version 2.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define _GNU_SOURCE // for sched_getaffinity()
#include "tools/os/capacity.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

enum { MEMORY_PER_JOB = 512 << 20, MOST_FILE_BYTES = 1 << 16 };

static const char *read_setting(Arena *arena, const char *group, const char *name)
{
    Text text;
    file_read(arena, arena_format(arena, "%s/%s", group, name), MOST_FILE_BYTES, &text);
    return text.bytes;
}

// No limit is written as `max`, as -1, or by leaving the file out.
static double share(const char *limit, double unit)
{
    double amount = strtod(limit, NULL);
    return amount > 0 && unit > 0 ? amount / unit : INFINITY;
}

static double jobs_within_group(Arena *arena, const char *group)
{
    const char *quota = read_setting(arena, group, "cpu.max");
    const char *period = strchr(quota, ' ');
    if (!period) {
        quota = read_setting(arena, group, "cpu.cfs_quota_us");
        period = read_setting(arena, group, "cpu.cfs_period_us");
    }
    const char *memory = read_setting(arena, group, "memory.max");
    if (!*memory)
        memory = read_setting(arena, group, "memory.limit_in_bytes");
    return fmin(share(quota, strtod(period, NULL)), share(memory, MEMORY_PER_JOB));
}

unsigned jobs_within_groups(const char *membership, const char *root)
{
    Arena arena = {0};
    double jobs = UINT_MAX;
    Text rest, line;
    file_read(&arena, membership, MOST_FILE_BYTES, &rest);
    while (text_take_line(&rest, &line)) { // NUMBER:CONTROLLERS:PATH
        const char *controllers = strchr(arena_copy(&arena, line.bytes, line.length), ':');
        const char *path = controllers ? strchr(++controllers, ':') : NULL;
        if (!path)
            continue;
        char *group = arena_format(&arena, "%s/%.*s%s/", root, (int)(path - controllers),
                                   controllers, path + 1);
        for (char *slash; (slash = strrchr(group + strlen(root), '/'));) {
            *slash = '\0';
            jobs = fmin(jobs, jobs_within_group(&arena, group));
        }
    }
    arena_free(&arena);
    return (unsigned)fmax(1, jobs);
}

static long usable_processors(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

unsigned default_jobs(void)
{
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double jobs = fmin((double)usable_processors(), memory / MEMORY_PER_JOB);
    return (unsigned)fmax(1, fmin(jobs, jobs_within_groups("/proc/self/cgroup", "/sys/fs/cgroup")));
}
