// Times the pauses of three collectors, and their whole runs, on a program with a large live heap.
// A pause is one call of the collector or of its barrier, by the clock on the wall, so this needs a
// quiet machine with two processors. Each figure is the median of its runs.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/messages.h"
#include "driver/driver.h"
#include "vm/heap/collectors/collectors.h"
#include "vm/machine.h"

enum { RUNS = 5 };

// A tree of two million nodes, 110 MB, whose small subtrees are replaced again and again.
static const char source[] =
    "class Node { var left, right; func init(depth) {\n"
    "    if depth > 0 { this.left := new Node(depth - 1); this.right := new Node(depth - 1); } } "
    "}\n"
    "var root := new Node(20), seed := 1;\n"
    "for round in range(300000) {\n"
    "    seed := seed * 16807 % 2147483647;\n"
    "    var node := root;\n"
    "    for bit in range(15) { node := ite(seed >> bit & 1 == 0, node.left, node.right); }\n"
    "    node.left := new Node(4);\n"
    "}\n";

typedef enum { WALL, PROCESSOR, LONGEST_PAUSE, PEAK_HEAP, FIGURES } Figure;

// A collector's functions get no context but the heap.
// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
static const Collector *timed;
static double longest_pause;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

_Noreturn void out_of_memory(void)
{
    fputs("out of memory\n", stderr);
    exit(STATUS_LIMIT);
}

static double milliseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void end_pause(double start)
{
    double pause = milliseconds(CLOCK_MONOTONIC) - start;
    longest_pause = pause > longest_pause ? pause : longest_pause;
}

static void collect(Heap *heap, CollectReason reason)
{
    double start = milliseconds(CLOCK_MONOTONIC);
    timed->collect(heap, reason);
    end_pause(start);
}

static void barrier(Heap *heap, Object *owner, Object *old_child, Object *new_child)
{
    double start = milliseconds(CLOCK_MONOTONIC);
    timed->barrier(heap, owner, old_child, new_child);
    end_pause(start);
}

// The clock slows a run down, so one that times its pauses gives no other figure.
static void run(const Bytecode *bytecode, bool times_pauses, double figures[FIGURES][RUNS],
                int turn)
{
    Collector with_clock = *timed;
    with_clock.collect = collect;
    with_clock.barrier = timed->barrier ? barrier : NULL;
    RunOptions options = run_options_default();
    options.collector = timed->name;
    Arena arena = {0};
    Vm *vm = vm_new(bytecode, &options, (Host){0}, NULL);
    vm->heap.collector = times_pauses ? &with_clock : timed;

    longest_pause = 0;
    double wall = milliseconds(CLOCK_MONOTONIC), processor = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
    if (vm_run(vm, &(Diagnostics){.arena = &arena, .sources = bytecode->sources}) != RUN_FINISHED)
        exit(STATUS_FAILED);
    if (times_pauses) {
        figures[LONGEST_PAUSE][turn] = longest_pause;
    } else {
        figures[WALL][turn] = milliseconds(CLOCK_MONOTONIC) - wall;
        figures[PROCESSOR][turn] = milliseconds(CLOCK_PROCESS_CPUTIME_ID) - processor;
        figures[PEAK_HEAP][turn] = (double)vm_stats(vm).peak_heap / (1 << 20);
    }
    vm_free(vm);
    arena_free(&arena);
}

static int ascending(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

int main(void)
{
    Arena arena = {0};
    Sources sources = {0};
    Diagnostics diagnostics = {.arena = &arena, .sources = &sources};
    Compilation program = {.arena = &arena, .diagnostics = &diagnostics};
    VECTOR_PUSH(&arena, &program.files, sources_add(&arena, &sources, "tree.ite", text_of(source)));
    if (compile(&program, STAGE_BYTECODE) != STATUS_FINE)
        return STATUS_FAILED;

    const Collector *collectors[] = {&mark_sweep_collector, &incremental_collector,
                                     &concurrent_collector};
    puts("| `--gc` | wall time, ms | processor time, ms | longest pause, ms | peak heap, MB |\n"
         "|---|--:|--:|--:|--:|");
    for (size_t i = 0; i < COUNT_OF(collectors); i++) {
        double figures[FIGURES][RUNS];
        timed = collectors[i];
        for (int turn = 0; turn < 2 * RUNS; turn++)
            run(program.bytecode, turn % 2, figures, turn / 2);
        printf("| `%s` |", timed->name);
        for (Figure figure = 0; figure < FIGURES; figure++) {
            qsort(figures[figure], RUNS, sizeof(double), ascending);
            printf(" %.*f |", figure == LONGEST_PAUSE ? 2 : 0, figures[figure][RUNS / 2]);
        }
        putchar('\n');
    }
    arena_free(&arena);
    return STATUS_FINE;
}
