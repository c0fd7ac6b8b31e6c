#include "tests/random/apart.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/random/generator/generator.h"

static _Noreturn void work(const Text *source, uint64_t first, uint32_t count, int seconds,
                           FILE *results)
{
    for (uint64_t seed = first; seed < first + count; seed++) {
        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
        Arena arena = {0};
        Finding finding = check_program(source ? *source : generate_program(&arena, seed), seed);
        arena_free(&arena);
        fwrite(&finding, sizeof finding, 1, results);
        fflush(results);
    }
    fclose(results);
    exit(EXIT_SUCCESS); // not _exit(): the sanitizers look for leaks here
}

static Finding bad_end(int status)
{
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF)
        return (Finding){.check = "hang", .message = "its time ran out"};
    Finding finding = {.check = "crash"};
    if (WIFSIGNALED(status))
        snprintf(finding.message, sizeof finding.message, "%s", strsignal(WTERMSIG(status)));
    else
        snprintf(finding.message, sizeof finding.message, "exit status %d", WEXITSTATUS(status));
    return finding;
}

uint32_t check_apart(const Text *source, uint64_t first, uint32_t count, int seconds,
                     Finding *findings)
{
    int ends[2], status = 0;
    fflush(NULL);
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0) {
        perror("cannot start a process");
        exit(EXIT_FAILURE);
    }
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0)
        work(source, first, count, seconds, fdopen(ends[1], "w"));
    FILE *results = fdopen(ends[0], "r");
    uint32_t stored = (uint32_t)fread(findings, sizeof *findings, count, results);
    fclose(results);
    waitpid(child, &status, 0);
    if (status == 0 && stored == count)
        return count;
    // A leak shows only at the end, and is laid on the last program.
    stored -= stored == count;
    findings[stored] = bad_end(status);
    return stored + 1;
}
