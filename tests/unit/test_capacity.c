#include "tests/unit/support.h"

#include <limits.h>
#include <stdlib.h>

#include "tools/os/capacity.h"
#include "tools/os/process.h"

static void run(Arena *arena, const char *folder, const char *script)
{
    ProcessRequest request = {.arguments = (const char *const[]){"sh", "-ec", script, NULL},
                              .directory = folder,
                              .seconds = 60};
    assert_int_equal(process_run(arena, &request).code, 0);
}

static void the_tightest_control_group_decides(void **state)
{
    (void)state;
    static const struct {
        const char *change;
        unsigned jobs;
    } steps[] = {
        {"mkdir -p a/b cpu,cpuacct; echo 0::/a/b >own; echo max 100000 >a/b/cpu.max", UINT_MAX},
        {"echo 800000 100000 >a/cpu.max; echo max >a/memory.max", 8},
        {"echo 2147483648 >memory.max", 4},
        {"rm memory.max; echo 50000 100000 >a/b/cpu.max", 1},
        {"echo 1:cpu,cpuacct:/docker/x >own; cd cpu,*; echo 100000 >cpu.cfs_period_us", UINT_MAX},
        {"cd cpu,*; echo -1 >cpu.cfs_quota_us", UINT_MAX},
        {"cd cpu,*; echo 350000 >cpu.cfs_quota_us", 3},
        {"echo 2:memory:/ >>own; mkdir memory; echo 805306368 >memory/memory.limit_in_bytes", 1},
    };
    Arena arena = {0};
    char root[] = "/tmp/ite-groups-XXXXXX";
    assert_non_null(mkdtemp(root));
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        run(&arena, root, steps[i].change);
        assert_int_equal(jobs_within_groups(arena_format(&arena, "%s/own", root), root),
                         steps[i].jobs);
    }
    run(&arena, "/", arena_format(&arena, "rm -r %s", root));
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_tightest_control_group_decides)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
