// Code generation for CFGs that no lowering would make: seeded random graphs whose temporaries are
// reused, reordered and live across loops. A small interpreter of the CFG says what they print.
#include "tests/unit/support.h"

#include "cfg/check.h"
#include "codegen/bytecode/verify.h"
#include "codegen/generate.h"
#include "lang/arithmetic.h"
#include "vm/vm.h"

enum { GRAPHS = 3000, SHARED = 4, MOST_VARIABLES = 200, MOST_STEPS = 150 };

typedef struct {
    Arena arena;
    Sources sources;
    Diagnostics diagnostics;
    Cfg cfg;
    Function function;
    Indexes fresh; // temporaries that are set and not yet read
    uint64_t seed;
} Graph;

static uint32_t below(Graph *graph, uint32_t limit)
{
    graph->seed = graph->seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(graph->seed >> 33) % limit;
}

static Operand variable(uint32_t index)
{
    return (Operand){.kind = OPERAND_VARIABLE, .index = index};
}

static Operand number(int64_t value)
{
    return (Operand){.kind = OPERAND_CONSTANT, .constant = {CONSTANT_INT, .integer = value}};
}

static Operand new_variable(Graph *graph, VariableKind kind)
{
    uint32_t index = graph->function.variables.count;
    const char *name = arena_format(&graph->arena, "v%u", index);
    VECTOR_PUSH(&graph->arena, &graph->function.variables, (Variable){.name = name, .kind = kind});
    return variable(index);
}

static Operand any_operand(Graph *graph)
{
    Indexes *fresh = &graph->fresh;
    if (fresh->count == 0 || below(graph, 3) == 0)
        return below(graph, 2) ? variable(below(graph, SHARED)) : number(below(graph, 9));
    uint32_t which = below(graph, fresh->count), index = fresh->items[which];
    if (below(graph, 8) > 0)
        fresh->items[which] = fresh->items[--fresh->count];
    return variable(index);
}

static Operation *add_operation(Graph *graph, Block *block, OperationKind kind, uint32_t count)
{
    Operation *operation = ARENA_NEW(&graph->arena, Operation);
    *operation = (Operation){.kind = kind,
                             .operand_count = count,
                             .operands = ARENA_ARRAY(&graph->arena, Operand, count)};
    for (uint32_t i = kind == OP_CALL; i < count; i++)
        operation->operands[i] = any_operand(graph);
    VECTOR_PUSH(&graph->arena, &block->operations, operation);
    return operation;
}

static void add_plain_operation(Graph *graph, Block *block)
{
    uint32_t choice = below(graph, 5);
    if (choice == 0) {
        Operation *call = add_operation(graph, block, OP_CALL, 1 + below(graph, 5));
        call->operands[0] = (Operand){.kind = OPERAND_BUILTIN, .index = BUILTIN_PRINT};
        return;
    }
    Operation *operation = choice == 1 ? add_operation(graph, block, OP_COPY, 1)
                                       : add_operation(graph, block, OP_BINARY, 2);
    operation->op = choice == 1 ? OPERATOR_NONE : OPERATOR_SUB;
    operation->result = variable(below(graph, SHARED));
    if (below(graph, 3) > 0) {
        operation->result = new_variable(graph, VARIABLE_TEMPORARY);
        VECTOR_PUSH(&graph->arena, &graph->fresh, operation->result.index);
    }
}

// Most edges lead a little way forward, as in real code.
static void add_edge(Graph *graph, Block *block, EdgeKind kind)
{
    uint32_t count = graph->function.blocks.count;
    uint32_t near = (uint32_t)(block - graph->function.blocks.items) + 1 + below(graph, 2);
    Edge edge = {.kind = kind,
                 .to = near < count && below(graph, 6) > 0 ? near : below(graph, count),
                 .value = number(block->edges.count).constant};
    VECTOR_PUSH(&graph->arena, &block->edges, edge);
}

static void end_block(Graph *graph, Block *block)
{
    uint32_t choice = below(graph, 10);
    if (choice == 0) {
        add_operation(graph, block, OP_RETURN, 0);
    } else if (choice == 1) {
        add_operation(graph, block, OP_SWITCH, 1);
        for (uint32_t cases = below(graph, 3); cases > 0; cases--)
            add_edge(graph, block, EDGE_CASE);
        add_edge(graph, block, EDGE_DEFAULT);
    } else if (choice < 6) {
        add_operation(graph, block, OP_IF, 2)->op = OPERATOR_LT;
        add_edge(graph, block, EDGE_TRUE);
        add_edge(graph, block, EDGE_FALSE);
    } else {
        add_edge(graph, block, EDGE_NEXT);
    }
}

static void fill_blocks(Graph *graph)
{
    Function *function = &graph->function;
    for (uint32_t i = 0; i < SHARED; i++)
        new_variable(graph, i == 0 ? VARIABLE_LOCAL : VARIABLE_TEMPORARY);
    for (uint32_t i = 0; i < SHARED; i++) {
        Operation *copy = add_operation(graph, function->blocks.items, OP_COPY, 1);
        copy->operands[0] = number(i);
        copy->result = variable(i);
    }
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        if (below(graph, 3) > 0)
            graph->fresh.count = 0;
        for (uint32_t left = below(graph, 9); left > 0; left--)
            add_plain_operation(graph, &function->blocks.items[i]);
        end_block(graph, &function->blocks.items[i]);
    }
}

static Bytecode *generate_random(Graph *graph, uint64_t seed)
{
    *graph = (Graph){.seed = seed, .function = {.name = "<top>", .class_index = NO_INDEX}};
    Arena *arena = &graph->arena;
    graph->diagnostics = (Diagnostics){.arena = arena, .sources = &graph->sources};
    graph->cfg.sources = &graph->sources;
    sources_add_without_text(arena, &graph->sources, "random");
    VECTOR_PUSH(arena, &graph->cfg.functions, &graph->function);
    VECTOR_PUSH(arena, &graph->function.scope_parents, 0);
    for (uint32_t i = 0, count = 1 + below(graph, 20); i < count; i++)
        VECTOR_PUSH(arena, &graph->function.blocks, (Block){.id = arena_format(arena, "B%u", i)});
    fill_blocks(graph);
    function_mark_reachable(&graph->function);
    assert_true(cfg_check(&graph->cfg, 0, &graph->diagnostics));
    return generate_bytecode(arena, &graph->cfg);
}

typedef struct {
    Constant values[MOST_VARIABLES];
    Buffer output;
    uint64_t steps;
} Reference;

static Constant value_of(const Reference *run, Operand operand)
{
    return operand.kind == OPERAND_CONSTANT ? operand.constant : run->values[operand.index];
}

static void print_arguments(Reference *run, const Operation *call)
{
    for (uint32_t i = 1; i < call->operand_count; i++) {
        buffer_add_string(&run->output, i > 1 ? " " : "");
        constant_write(&run->output, value_of(run, call->operands[i]));
    }
    buffer_add_string(&run->output, "\n");
}

// False for a run-time error. A test sets the edge to take.
static bool perform(Reference *run, const Block *block, const Operation *operation, uint32_t *edge)
{
    if (operation->kind == OP_CALL)
        print_arguments(run, operation);
    if (operation->kind == OP_CALL || operation->kind == OP_RETURN)
        return true;
    Constant a = value_of(run, operation->operands[0]);
    Constant b = value_of(run, operation->operands[operation->operand_count - 1]);
    if (operation->operand_count == 2 && (a.kind != CONSTANT_INT || b.kind != CONSTANT_INT))
        return false;
    if (operation->kind == OP_COPY)
        run->values[operation->result.index] = a;
    if (operation->kind == OP_BINARY)
        run->values[operation->result.index] = number(int_sub(a.integer, b.integer)).constant;
    if (operation->kind == OP_IF)
        *edge = a.integer >= b.integer;
    while (operation->kind == OP_SWITCH && *edge + 1 < block->edges.count &&
           !constant_identical(a, block->edges.items[*edge].value))
        ++*edge;
    return true;
}

static RunEnd interpret(Reference *run, const Function *function)
{
    for (const Block *block = function->blocks.items;;) {
        uint32_t edge = 0, count = block->operations.count;
        for (uint32_t i = 0; i < count || i == 0; i++) {
            if (run->steps == MOST_STEPS)
                return RUN_STEP_LIMIT;
            run->steps++;
            if (count > 0 && !perform(run, block, block->operations.items[i], &edge))
                return RUN_FAILED;
        }
        if (block->edges.count == 0)
            return RUN_FINISHED;
        block = &function->blocks.items[block->edges.items[edge].to];
    }
}

static void assert_runs_as_its_graph(Graph *graph, const Bytecode *bytecode, bool fuse)
{
    Reference expected = {0};
    RunEnd end = interpret(&expected, &graph->function);
    RunOptions options = run_options_default();
    options.max_steps = MOST_STEPS;
    options.fuse = fuse;
    MemoryHost host = {0};
    Vm *vm = vm_new(bytecode, &options, memory_host(&host), NULL);
    assert_int_equal(vm_run(vm, &graph->diagnostics), end);
    assert_string_equal(buffer_string(&host.output), buffer_string(&expected.output));
    assert_int_equal(vm_stats(vm).steps, expected.steps);
    vm_free(vm);
    buffer_free(&host.output);
    buffer_free(&expected.output);
}

static void test_code_verifies_and_runs_as_its_graph(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < GRAPHS; seed++) {
        Graph graph;
        Bytecode *bytecode = generate_random(&graph, seed);
        uint32_t max_stack = bytecode->functions.items[0]->max_stack;
        assert_true(
            verify_bytecode(&graph.arena, bytecode, (VerifierPlaces){0}, &graph.diagnostics));
        assert_int_equal(bytecode->functions.items[0]->max_stack, max_stack);
        assert_runs_as_its_graph(&graph, bytecode, false);
        assert_runs_as_its_graph(&graph, bytecode, true);
        arena_free(&graph.arena);
    }
}

// By the definition: some path from the instruction reads the slot before it stores to it.
static bool is_live_at(const Code *code, uint32_t offset, uint32_t slot, bool *is_seen)
{
    const Instruction *instruction = &code->instructions.items[offset];
    if (is_seen[offset])
        return false;
    is_seen[offset] = true;
    if (opcode_info(instruction->opcode)->a == ARG_SLOT && instruction->a == slot)
        return instruction->opcode != BC_STORE;
    for (uint32_t i = 0; i < instruction_target_count(code, instruction); i++)
        if (is_live_at(code, instruction_target(code, instruction, i), slot, is_seen))
            return true;
    return opcode_falls_through(instruction->opcode) && is_live_at(code, offset + 1, slot, is_seen);
}

static void test_a_temporary_is_taken_exactly_where_it_dies(void **state)
{
    (void)state;
    uint32_t takes = 0;
    for (uint64_t seed = 0; seed < GRAPHS; seed++) {
        Graph graph;
        const Code *code = generate_random(&graph, seed)->functions.items[0];
        for (uint32_t offset = 0; offset < code->instructions.count; offset++) {
            Instruction instruction = code->instructions.items[offset];
            if (opcode_info(instruction.opcode)->a != ARG_SLOT ||
                code->slots.items[instruction.a].kind != SLOT_TEMPORARY)
                continue;
            bool *is_seen = ARENA_ARRAY(&graph.arena, bool, code->instructions.count);
            assert_int_equal(is_live_at(code, offset + 1, instruction.a, is_seen),
                             instruction.opcode != BC_TAKE);
            takes += instruction.opcode == BC_TAKE;
        }
        arena_free(&graph.arena);
    }
    assert_true(takes > GRAPHS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_code_verifies_and_runs_as_its_graph),
        cmocka_unit_test(test_a_temporary_is_taken_exactly_where_it_dies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
