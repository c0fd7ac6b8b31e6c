// Checks random programs, and reports in TAP. docs/building.md tells how to use it.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/random/apart.h"
#include "tests/random/generator/generator.h"
#include "tests/random/shrink.h"

enum { BATCH = 100, SECONDS_A_PROGRAM = 20, DEFAULT_SEEDS = 32 };

static const char usage[] =
    "usage: random [-f FIRST] [-n COUNT] [-c CHECK] [-k] [-w] [-p] [FILE...]\n"
    "Checks the programs of COUNT seeds from FIRST on, or each FILE, and "
    "shrinks the first failure.\n"
    "  -c  make only this check, such as `tiers`\n"
    "  -k  keep going after a failure\n"
    "  -w  leave failures whole: shrink nothing\n"
    "  -p  only print the programs\n";

typedef struct {
    Arena arena;
    bool keeps_going, leaves_whole;
    uint64_t reports, failures;
    uint64_t programs, ends[RUN_STOPPED + 1], steps, evaluated, irreducible, explored;
} Campaign;

void out_of_memory(void)
{
    fputs("the check ran out of memory\n", stderr);
    abort();
}

static void count_finding(Campaign *campaign, const Finding *finding)
{
    campaign->programs++;
    campaign->ends[finding->end]++;
    campaign->steps += finding->steps;
    campaign->evaluated += finding->was_evaluated;
    campaign->irreducible += finding->is_irreducible;
    campaign->explored += finding->has_all_orders;
}

static void report_failure(Campaign *campaign, const Text *given, uint64_t seed, Finding finding)
{
    campaign->failures++;
    printf("not ok %" PRIu64 " - seed %" PRIu64 ": %s: %s\n", ++campaign->reports, seed,
           finding.check, finding.message);
    if (campaign->leaves_whole)
        return;
    Text source = given ? *given : generate_program(&campaign->arena, seed);
    source = shrink_program(&campaign->arena, source, seed, &finding);
    printf("    // %s: %s\n", finding.check, finding.message);
    for (Text line; text_take_line(&source, &line);)
        if (text_trim(line).length > 0)
            printf("    %.*s\n", TEXT_ARGUMENTS(line));
}

static bool goes_on(const Campaign *campaign)
{
    return campaign->keeps_going || campaign->failures == 0;
}

static void check_seeds(Campaign *campaign, const Text *source, const char *title, uint64_t first,
                        uint64_t count)
{
    for (uint64_t end = first + count; first < end && goes_on(campaign);) {
        Finding findings[BATCH];
        uint64_t failures = campaign->failures;
        uint32_t done = check_apart(source, first, end - first < BATCH ? end - first : BATCH,
                                    SECONDS_A_PROGRAM, findings);
        for (uint32_t i = 0; i < done && goes_on(campaign); i++) {
            count_finding(campaign, &findings[i]);
            if (findings[i].check[0])
                report_failure(campaign, source, first + i, findings[i]);
        }
        if (campaign->failures == failures)
            printf("ok %" PRIu64 " - %s %" PRIu64 " to %" PRIu64 "\n", ++campaign->reports, title,
                   first, first + done - 1);
        first += done;
    }
}

static void check_file(Campaign *campaign, const char *path, uint64_t first, uint64_t count)
{
    Text source;
    int error = file_read(&campaign->arena, path, 1 << 20, &source);
    if (error) {
        campaign->failures++;
        printf("not ok %" PRIu64 " - %s: %s\n", ++campaign->reports, path, strerror(error));
        return;
    }
    printf("# %s\n", path);
    check_seeds(campaign, &source, "this file under seeds", first, count);
}

static void print_totals(const Campaign *campaign)
{
    printf("1..%" PRIu64 "\n", campaign->reports);
    printf("# %" PRIu64 " programs took %" PRIu64 " steps, and %" PRIu64 " failed a check\n",
           campaign->programs, campaign->steps, campaign->failures);
    printf("# %" PRIu64 " finished, %" PRIu64 " had a run-time error, %" PRIu64 " hit a limit\n",
           campaign->ends[RUN_FINISHED], campaign->ends[RUN_FAILED],
           campaign->programs - campaign->ends[RUN_FINISHED] - campaign->ends[RUN_FAILED]);
    printf("# %" PRIu64 " were evaluated to their end, %" PRIu64
           " had an irreducible graph, %" PRIu64 " had all their orders explored\n",
           campaign->evaluated, campaign->irreducible, campaign->explored);
}

static void print_programs(uint64_t first, uint64_t count)
{
    for (uint64_t seed = first; seed < first + count; seed++) {
        Arena arena = {0};
        printf("%.*s", TEXT_ARGUMENTS(generate_program(&arena, seed)));
        arena_free(&arena);
    }
}

static bool read_number(const char *text, uint64_t *number)
{
    *number = strtoull(text, NULL, 10);
    return *text && text[strspn(text, "0123456789")] == '\0';
}

int main(int count, char **arguments)
{
    Campaign campaign = {0};
    uint64_t first = 0, seeds = DEFAULT_SEEDS;
    bool prints = false;
    for (int option; (option = getopt(count, arguments, "f:n:c:kwp")) != -1;) {
        campaign.keeps_going |= option == 'k';
        campaign.leaves_whole |= option == 'w';
        prints |= option == 'p';
        if (option == '?' || (option == 'c' && !choose_check(optarg)) ||
            (strchr("fn", option) && !read_number(optarg, option == 'f' ? &first : &seeds))) {
            fputs(usage, stderr);
            return STATUS_USAGE;
        }
    }
    if (prints) {
        print_programs(first, seeds);
        return STATUS_FINE;
    }
    if (optind == count)
        check_seeds(&campaign, NULL, "seeds", first, seeds);
    for (int i = optind; i < count && goes_on(&campaign); i++)
        check_file(&campaign, arguments[i], first, seeds);
    print_totals(&campaign);
    arena_free(&campaign.arena);
    return campaign.failures > 0 ? STATUS_FAILED : STATUS_FINE;
}
