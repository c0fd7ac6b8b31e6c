#include "tests/fuzz/fuzzing.h"

#include <stdlib.h>

#include "base/file.h"
#include "cfg/analysis/analysis.h"
#include "cfg/analysis/warnings.h"
#include "cfg/icfg/icfg.h"
#include "codegen/bytecode/itb.h"
#include "codegen/bytecode/listing.h"
#include "codegen/generate.h"
#include "vm/vm.h"

enum { COLLECTOR_COUNT = 8 };

void require(bool holds, const char *claim)
{
    if (holds)
        return;
    fprintf(stderr, "this does not hold: %s\n", claim);
    abort();
}

void out_of_memory(void)
{
    fputs("a small input used up the memory\n", stderr);
    abort();
}

typedef struct {
    RunEnd end;
    uint64_t steps;
    Text output;
} Result;

static Result run(const Bytecode *bytecode, const char *collector, bool fuse,
                  Diagnostics *diagnostics)
{
    RunOptions options = {.max_steps = 1000,
                          .max_depth = 100,
                          .max_heap = 64 << 10,
                          .max_output = 4 << 10,
                          .collector = collector,
                          .gc_stress = true,
                          .fuse = fuse};
    MemoryHost memory = {.input = text_of("3 4\nfive\n")};
    Vm *vm = vm_new(bytecode, &options, memory_host(&memory), NULL);
    Result result = {.end = vm_run(vm, diagnostics), .steps = vm_stats(vm).steps};
    result.output = buffer_finish(&memory.output, diagnostics->arena);
    vm_free(vm);
    require(result.end != RUN_FAILED ||
                !text_starts_with(text_of(VECTOR_LAST(&diagnostics->list)->message),
                                  "fault in the collector"),
            "the heap checker is content");
    return result;
}

// The size of the code picks the collector, so that the fuzzer reaches them all.
void exercise_bytecode(const Bytecode *bytecode, Diagnostics *diagnostics)
{
    if (!bytecode)
        return;
    Capture listing;
    listing_print(capture_open(&listing), bytecode, NULL);
    const char *collector =
        collector_name(capture_close(&listing, diagnostics->arena).length % COLLECTOR_COUNT);
    Result fused = run(bytecode, collector, true, diagnostics);
    Result plain = run(bytecode, collector, false, diagnostics);
    require(fused.end == plain.end && fused.steps == plain.steps &&
                text_equals(fused.output, plain.output),
            "fusing changes nothing");
}

static void analyze_all(const Cfg *cfg, Diagnostics *diagnostics)
{
    Analyzer analyzer = {.arena = diagnostics->arena, .cfg = cfg};
    for (uint32_t function = 0; function < cfg->functions.count; function++) {
        for (size_t i = 0; analysis_at(i); i++)
            analyze(&analyzer, analysis_at(i), function, false);
    }
    cfg_warn_of_variables(cfg, diagnostics);
    icfg_build(diagnostics->arena, cfg);
}

void exercise_cfg(const Cfg *cfg, Diagnostics *diagnostics)
{
    if (!cfg)
        return;
    Arena *arena = diagnostics->arena;
    analyze_all(cfg, diagnostics);
    Buffer file = {0};
    itb_write(&file, generate_bytecode(arena, cfg));
    const Bytecode *verified = itb_read(arena, buffer_finish(&file, arena), 0, diagnostics);
    require(verified, "generated code passes the verifier");
    exercise_bytecode(verified, diagnostics);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Sources sources = {0};
    Diagnostics diagnostics = {.arena = &arena, .sources = &sources};
    Text input = {(const char *)data, size};
    sources_add(&arena, &sources, "input", input);
    fuzz_one(input, &diagnostics);

    Capture messages;
    FILE *out = capture_open(&messages);
    for (uint32_t i = 0; i < diagnostics.list.count; i++)
        diagnostic_print(out, &sources, diagnostics.list.items[i], MESSAGES_PLAIN);
    Text shown = capture_close(&messages, &arena);
    for (size_t offset = 0; offset < shown.length;) {
        int32_t character = utf8_read(shown, &offset);
        require(character == '\n' || (character != NOT_UTF8 && !is_control_character(character)),
                "messages are safe for a terminal");
    }
    arena_free(&arena);
    return 0;
}
