// The observer marks operations and edges. Edges matter because `goto`, `break` and `continue` are
// no operations. Afterwards the marks become a sorted list of source ranges.
#include "tools/grader/grading/rules/coverage.h"

#include <stdlib.h>

typedef struct {
    bool *operations; // a block without operations has one mark, for itself
    bool *edges;
} BlockMarks;

typedef struct {
    BlockMarks *blocks;
    uint32_t activations;
    bool has_recursed;
} FunctionMarks;

struct TestCoverage {
    Arena *arena;
    const Cfg *cfg;
    uint32_t counted_file;
    FunctionMarks *functions;
    Indexes branches; // for each frame, the block whose branch it has just come to, or NO_INDEX
    VECTOR(Range) ranges;
    bool has_ranges;
};

TestCoverage *coverage_new(Arena *arena, const CompiledProgram *compiled, uint32_t counted_file)
{
    const Cfg *cfg = compiled->cfg;
    TestCoverage *coverage = ARENA_NEW(arena, TestCoverage);
    *coverage = (TestCoverage){.arena = arena, .cfg = cfg, .counted_file = counted_file};
    coverage->functions = ARENA_ARRAY(arena, FunctionMarks, cfg->functions.count);
    for (uint32_t f = 0; f < cfg->functions.count; f++) {
        const Function *function = cfg->functions.items[f];
        BlockMarks *marks = ARENA_ARRAY(arena, BlockMarks, function->blocks.count);
        for (uint32_t b = 0; b < function->blocks.count; b++) {
            const Block *block = &function->blocks.items[b];
            marks[b].operations = ARENA_ARRAY(arena, bool, block->operations.count + 1);
            marks[b].edges = ARENA_ARRAY(arena, bool, block->edges.count + 1);
        }
        coverage->functions[f].blocks = marks;
    }
    return coverage;
}

static uint32_t *innermost_branch(TestCoverage *coverage, const Vm *vm)
{
    while (coverage->branches.count < vm_frame_count(vm))
        VECTOR_PUSH(coverage->arena, &coverage->branches, NO_INDEX);
    return &coverage->branches.items[vm_frame_count(vm) - 1];
}

static bool is_counted(const TestCoverage *coverage, const Vm *vm)
{
    return vm_top_level_site(vm)->range.file == coverage->counted_file;
}

// Both edges of an `if` may lead to one block, so only the condition tells which is taken.
static void mark_decision(TestCoverage *coverage, const Vm *vm, const FrameView *frame)
{
    uint32_t *branch = innermost_branch(coverage, vm);
    Value condition = frame->stack[frame->stack_depth - 1];
    if (*branch != NO_INDEX && condition.tag == TAG_BOOL)
        coverage->functions[frame->function].blocks[*branch].edges[!condition.as.integer] = true;
    *branch = NO_INDEX;
}

static void mark_step(TestCoverage *coverage, const Vm *vm, const FrameView *frame,
                      const Site *site)
{
    const Block *blocks = coverage->cfg->functions.items[frame->function]->blocks.items;
    BlockMarks *marks = coverage->functions[frame->function].blocks;
    uint32_t *branch = innermost_branch(coverage, vm);
    for (uint32_t i = 0; *branch != NO_INDEX && i < blocks[*branch].edges.count; i++)
        marks[*branch].edges[i] |= blocks[*branch].edges.items[i].to == site->block;

    const Block *block = &blocks[site->block];
    bool is_last = site->operation + 1 >= block->operations.count;
    marks[site->block].operations[site->operation] = true;
    marks[site->block].edges[0] |= is_last && block->edges.count == 1;
    *branch = is_last && block->edges.count > 1 ? site->block : NO_INDEX;
}

static bool mark_instruction(void *context, const Vm *vm)
{
    TestCoverage *coverage = context;
    if (!is_counted(coverage, vm))
        return true;
    FrameView frame = vm_frame(vm, vm_frame_count(vm) - 1);
    const Instruction *instruction = &frame.code->instructions.items[frame.offset];
    if (instruction->starts_step)
        mark_step(coverage, vm, &frame, &frame.code->sites.items[instruction->site]);
    if (instruction->opcode == BC_JUMP_IF_TRUE || instruction->opcode == BC_JUMP_IF_FALSE)
        mark_decision(coverage, vm, &frame);
    return true;
}

static void mark_transfer(void *context, const Vm *vm, Transfer transfer, Value value)
{
    (void)value;
    TestCoverage *coverage = context;
    FunctionMarks *marks = &coverage->functions[vm_frame(vm, vm_frame_count(vm) - 1).function];
    *innermost_branch(coverage, vm) = NO_INDEX;
    if (transfer == TRANSFER_RETURN || transfer == TRANSFER_YIELD)
        marks->activations -= marks->activations > 0;
    else if (marks->activations++ > 0 && is_counted(coverage, vm))
        marks->has_recursed = true;
}

// A run that ended in an expected failure leaves its frames behind, so each run starts afresh.
Observer coverage_observer(TestCoverage *coverage)
{
    coverage->branches.count = 0;
    for (uint32_t f = 0; f < coverage->cfg->functions.count; f++)
        coverage->functions[f].activations = 0;
    return (Observer){
        .context = coverage, .instruction = mark_instruction, .transfer = mark_transfer};
}

bool coverage_has_operation(const TestCoverage *coverage, uint32_t function, uint32_t block,
                            uint32_t operation)
{
    return coverage->functions[function].blocks[block].operations[operation];
}

bool coverage_has_recursion(const TestCoverage *coverage, uint32_t function)
{
    return coverage->functions[function].has_recursed;
}

static void add_range(TestCoverage *coverage, Range range)
{
    if (range_is_known(range) && range.file == 0)
        VECTOR_PUSH(coverage->arena, &coverage->ranges, range);
}

static void add_jumps(TestCoverage *coverage, const Jump *jump)
{
    for (; jump; jump = jump->next)
        add_range(coverage, jump->range);
}

static void add_block(TestCoverage *coverage, const Block *block, const BlockMarks *marks)
{
    if (block->operations.count == 0 && marks->operations[0])
        add_range(coverage, block->range);
    for (uint32_t i = 0; i < block->operations.count && marks->operations[i]; i++) {
        const Operation *operation = block->operations.items[i];
        add_range(coverage, operation->range);
        add_range(coverage, operation->store_range);
        add_jumps(coverage, operation->jumps);
        for (uint32_t k = 0; k < operation->operand_count; k++)
            add_range(coverage, operation->operands[k].range);
    }
    for (uint32_t i = 0; i < block->edges.count; i++)
        if (marks->edges[i])
            add_jumps(coverage, block->edges.items[i].jumps);
}

static int compare_starts(const void *a, const void *b)
{
    return position_compare(((const Range *)a)->start, ((const Range *)b)->start);
}

static void list_ranges(TestCoverage *coverage)
{
    for (uint32_t f = 0; f < coverage->cfg->functions.count; f++) {
        const Function *function = coverage->cfg->functions.items[f];
        const BlockMarks *marks = coverage->functions[f].blocks;
        if (marks[0].operations[0])
            add_jumps(coverage, function->entry_jumps);
        for (uint32_t b = 0; b < function->blocks.count; b++)
            add_block(coverage, &function->blocks.items[b], &marks[b]);
    }
    if (coverage->ranges.count)
        qsort(coverage->ranges.items, coverage->ranges.count, sizeof(Range), compare_starts);
    coverage->has_ranges = true;
}

bool coverage_touches(TestCoverage *coverage, Range range)
{
    if (!coverage->has_ranges)
        list_ranges(coverage);
    const Range *ranges = coverage->ranges.items;
    uint32_t low = 0, count = coverage->ranges.count;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (position_compare(ranges[middle].start, range.start) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < count && position_compare(ranges[low].start, range.end) < 0; low++)
        if (range_contains(range, ranges[low]))
            return true;
    return false;
}
