// Damaged bytecode is either refused with a message, or it runs within its limits. The damage is
// seeded, so a failure repeats. These tests are at their best under the sanitizers.
#include "tests/unit/support.h"

#include <assert.h>

#include "base/file.h"
#include "codegen/bytecode/assemble.h"
#include "codegen/bytecode/itb.h"
#include "codegen/bytecode/listing.h"
#include "codegen/recover.h"
#include "driver/front_end.h"
#include "vm/vm.h"

// They are compiled as one program.
static const char *const samples[] = {"tests/data/ast/version_2.ite",
                                      "tests/data/bytecode/everything.ite"};

enum { ROUNDS = 1500, MOST_STEPS = 2000 };

typedef struct {
    Arena arena;
    Sources sources;
    Diagnostics diagnostics;
    uint64_t seed;
} DamageTrial;

static void begin_trial(DamageTrial *trial, uint64_t seed)
{
    *trial = (DamageTrial){.seed = seed};
    trial->diagnostics = (Diagnostics){.arena = &trial->arena, .sources = &trial->sources};
}

static uint32_t below(DamageTrial *trial, size_t limit)
{
    trial->seed = trial->seed * 2862933555777941757U + 3037000493U;
    return (uint32_t)((trial->seed * (trial->seed | 1) >> 32) * limit >> 32);
}

static Text bytes_of(DamageTrial *trial, const Bytecode *bytecode)
{
    Buffer bytes = {0};
    itb_write(&bytes, bytecode);
    return buffer_finish(&bytes, &trial->arena);
}

static Text listing_of(DamageTrial *trial, const Bytecode *bytecode)
{
    Capture capture;
    listing_print(capture_open(&capture), bytecode, NULL);
    return capture_close(&capture, &trial->arena);
}

static Bytecode *read_bytes(DamageTrial *trial, Text bytes)
{
    uint32_t file = sources_add_without_text(&trial->arena, &trial->sources, "damaged.itb");
    return itb_read(&trial->arena, bytes, file, &trial->diagnostics);
}

static Bytecode *read_listing(DamageTrial *trial, Text listing)
{
    uint32_t file = sources_add(&trial->arena, &trial->sources, "damaged.ita", listing);
    return assemble(&trial->arena, file, &trial->diagnostics);
}

static Bytecode *compile_sample(DamageTrial *trial)
{
    begin_trial(trial, 0);
    uint32_t files[COUNT_OF(samples)];
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        Text source;
        assert_int_equal(file_read(&trial->arena, samples[i], 1 << 20, &source), 0);
        files[i] = sources_add(&trial->arena, &trial->sources, samples[i], source);
    }
    Ast *ast = front_end(&trial->arena, files, COUNT_OF(files), &trial->diagnostics);
    assert_non_null(ast);
    return compile_tree(&trial->arena, ast, NULL, STAGE_BYTECODE).bytecode;
}

typedef struct {
    RunEnd end;
    uint64_t steps;
    Text output;
} LimitedRun;

static LimitedRun run_with_limits(DamageTrial *trial, const Bytecode *bytecode, bool fuse)
{
    RunOptions options = run_options_default();
    options.max_steps = MOST_STEPS;
    options.max_depth = 100;
    options.max_heap = options.max_output = 1 << 20;
    options.gc_stress = trial->seed % 2;
    options.fuse = fuse;
    MemoryHost host = {0};
    Vm *vm = vm_new(bytecode, &options, memory_host(&host), NULL);
    LimitedRun outcome = {.end = vm_run(vm, &trial->diagnostics)};
    outcome.steps = vm_stats(vm).steps;
    vm_free(vm);
    outcome.output = buffer_finish(&host.output, &trial->arena);
    assert_true(outcome.steps <= MOST_STEPS);
    return outcome;
}

// Ends the trial, and gives whether its bytecode was accepted.
static bool judge(DamageTrial *trial, const Bytecode *bytecode)
{
    assert_int_equal(bytecode == NULL, trial->diagnostics.error_count > 0);
    if (bytecode) {
        LimitedRun fused = run_with_limits(trial, bytecode, true);
        LimitedRun plain = run_with_limits(trial, bytecode, false);
        assert_int_equal(fused.end, plain.end);
        assert_int_equal(fused.steps, plain.steps);
        assert_string_equal(fused.output.bytes, plain.output.bytes);
        for (uint32_t i = 0; i < bytecode->functions.count; i++)
            assert_true(
                recover_blocks(&trial->arena, bytecode, bytecode->functions.items[i]).count);
        assert_non_null(read_listing(trial, listing_of(trial, bytecode)));
    }
    arena_free(&trial->arena);
    return bytecode != NULL;
}

static void test_the_sample_has_every_instruction(void **state)
{
    (void)state;
    DamageTrial sample;
    const Bytecode *bytecode = compile_sample(&sample);
    bool is_used[OPCODE_COUNT] = {[BC_DUP] = true}; // only assembly code has it
    for (uint32_t i = 0; i < bytecode->functions.count; i++) {
        const Code *code = bytecode->functions.items[i];
        for (uint32_t offset = 0; offset < code->instructions.count; offset++)
            is_used[code->instructions.items[offset].opcode] = true;
    }
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++)
        if (!is_used[opcode])
            fail_msg("the sample lacks `%s`", opcode_info(opcode)->mnemonic);
    arena_free(&sample.arena);
}

static void test_a_truncated_file_is_refused(void **state)
{
    (void)state;
    DamageTrial sample, trial;
    Text bytes = bytes_of(&sample, compile_sample(&sample));
    for (size_t length = 0; length < bytes.length; length += length < 1000 ? 1 : 7) {
        begin_trial(&trial, length);
        assert_false(judge(&trial, read_bytes(&trial, text_slice(bytes, 0, length))));
    }
    arena_free(&sample.arena);
}

static Bytecode *change_bytes(DamageTrial *trial, Text bytes)
{
    char *changed = arena_copy(&trial->arena, bytes.bytes, bytes.length);
    for (uint32_t left = 1 + below(trial, 3); left > 0; left--) {
        char *byte = &changed[below(trial, bytes.length)];
        *byte = (char)(below(trial, 2) ? below(trial, 256) : *byte + below(trial, 3) - 1);
    }
    return read_bytes(trial, (Text){changed, bytes.length});
}

static bool has_same_effect(Opcode first, Opcode second)
{
    const OpcodeInfo *a = opcode_info(first), *b = opcode_info(second);
    return a->pops == b->pops && a->pushes == b->pushes && a->b == b->b && b->a != ARG_TABLE;
}

// Changes that often get past the verifier, and so test the checks that the VM makes as it runs.
static void change_function(DamageTrial *trial, Code *code)
{
    Instruction *instruction = &code->instructions.items[below(trial, code->instructions.count)];
    Opcode opcode = instruction->opcode;
    Slot *slot = code->slots.count ? &code->slots.items[below(trial, code->slots.count)] : NULL;
    switch (below(trial, 6)) {
    case 0:
        code->sites.items[instruction->site].scope = below(trial, code->scope_parents.count);
        break;
    case 1: instruction->starts_step = false; break;
    case 2:
        if (slot)
            slot->is_boxed = !slot->is_boxed;
        break;
    default:
        if (opcode == BC_SWITCH)
            break;
        do
            instruction->opcode = below(trial, OPCODE_COUNT);
        while (!has_same_effect(opcode, instruction->opcode));
        // The writer looks a method slot up, and the sample has two.
        instruction->a = below(trial, instruction->opcode == BC_CALL_TYPED ? 2 : 4);
    }
}

static Bytecode *change_instructions(DamageTrial *trial, Text bytes)
{
    Bytecode *bytecode = read_bytes(trial, bytes);
    for (uint32_t left = 1 + below(trial, 2); left > 0; left--) {
        uint32_t function = below(trial, 2) ? 0 : below(trial, bytecode->functions.count);
        change_function(trial, bytecode->functions.items[function]);
    }
    return read_bytes(trial, bytes_of(trial, bytecode));
}

// Replaces one line by a copy of another, or cuts it short.
static Bytecode *change_lines(DamageTrial *trial, Text listing)
{
    VECTOR(Text) lines = {0};
    for (Text line; text_take_line(&listing, &line);)
        VECTOR_PUSH(&trial->arena, &lines, line);
    assert(lines.count > 0);
    Text *line = &lines.items[below(trial, lines.count)];
    if (below(trial, 2))
        *line = lines.items[below(trial, lines.count)];
    else
        line->length = below(trial, line->length + 1);
    Buffer changed = {0};
    for (uint32_t i = 0; i < lines.count; i++)
        buffer_format(&changed, "%.*s\n", TEXT_ARGUMENTS(lines.items[i]));
    return read_listing(trial, buffer_finish(&changed, &trial->arena));
}

static void try_damage(Text (*write)(DamageTrial *, const Bytecode *),
                       Bytecode *(*damage)(DamageTrial *, Text))
{
    DamageTrial sample, trial;
    Text file = write(&sample, compile_sample(&sample));
    int accepted = 0;
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        begin_trial(&trial, seed);
        accepted += judge(&trial, damage(&trial, file));
    }
    assert_in_range(accepted, ROUNDS / 20, ROUNDS - ROUNDS / 20);
    arena_free(&sample.arena);
}

static void test_changed_bytes(void **state)
{
    (void)state;
    try_damage(bytes_of, change_bytes);
}

static void test_changed_instructions(void **state)
{
    (void)state;
    try_damage(bytes_of, change_instructions);
}

static void test_changed_lines(void **state)
{
    (void)state;
    try_damage(listing_of, change_lines);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_sample_has_every_instruction),
        cmocka_unit_test(test_a_truncated_file_is_refused),
        cmocka_unit_test(test_changed_bytes),
        cmocka_unit_test(test_changed_instructions),
        cmocka_unit_test(test_changed_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
