// What happens along the paths through a function. There may be endlessly many, but if all of them
// reach an instruction with the same depth of stack, one visit to each instruction covers them all.
#include "codegen/bytecode/listing.h"
#include "codegen/bytecode/verify/verifier.h"

enum { LONGEST_SHOWN_PATH = 8 };

typedef struct {
    bool is_reached;
    uint32_t depth; // before the instruction
    uint32_t from;  // the instruction through which it was first reached
} Visit;

// The targets come first, and then the next instruction if control can fall through to it.
static uint32_t successor_count(const Code *code, uint32_t offset)
{
    const Instruction *instruction = &code->instructions.items[offset];
    return instruction_target_count(code, instruction) + opcode_falls_through(instruction->opcode);
}

static uint32_t successor(const Code *code, uint32_t offset, uint32_t index)
{
    const Instruction *instruction = &code->instructions.items[offset];
    bool is_jump = index < instruction_target_count(code, instruction);
    return is_jump ? instruction_target(code, instruction, index) : offset + 1;
}

static const char *values(Verifier *verifier, uint32_t count)
{
    return arena_format(&verifier->scratch, "%u value%s", count, count == 1 ? "" : "s");
}

// The blocks through which the walk came to `offset`: "B0 -> B2 -> B3".
static const char *path_to(Verifier *verifier, const Visit *visits, uint32_t offset)
{
    const char *path = code_block_name(verifier->code, offset);
    for (int shown = 1; offset != 0; offset = visits[offset].from) {
        if (!code_starts_block(verifier->code, offset))
            continue;
        if (shown++ == LONGEST_SHOWN_PATH)
            return arena_format(&verifier->scratch, "... -> %s", path);
        path = arena_format(&verifier->scratch, "%s -> %s",
                            code_block_name(verifier->code, visits[offset].from), path);
    }
    return path;
}

static void note_arrival(Verifier *verifier, Diagnostic *error, const Visit *visits, Visit arrival)
{
    if (arrival.from == NO_INDEX) {
        add_note(verifier->diagnostics, error, instruction_place(verifier, 0),
                 "the function starts with an empty stack");
        return;
    }
    Buffer text = {0};
    instruction_write(&text, verifier->bytecode, verifier->code, arrival.from);
    add_note(verifier->diagnostics, error, instruction_place(verifier, arrival.from),
             "the path %s brings %s, through `%s` (instruction %u)",
             path_to(verifier, visits, arrival.from), values(verifier, arrival.depth),
             buffer_string(&text), arrival.from);
    buffer_free(&text);
}

static void report_join(Verifier *verifier, const Visit *visits, uint32_t join, Visit second)
{
    Diagnostic *error = instruction_fault(
        verifier, join, "is reached with %s on the stack along one path, and %u along another",
        values(verifier, visits[join].depth), second.depth);
    add_hint(verifier->diagnostics, error, "make both paths leave as many values at `%s`",
             code_block_name(verifier->code, join));
    note_arrival(verifier, error, visits, visits[join]);
    note_arrival(verifier, error, visits, second);
}

static void report_underflow(Verifier *verifier, const Visit *visits, uint32_t offset)
{
    const Instruction *instruction = &verifier->code->instructions.items[offset];
    Diagnostic *error =
        instruction_fault(verifier, offset, "takes %s, but the stack holds %u along the path %s",
                          values(verifier, instruction_pops(verifier->bytecode, instruction)),
                          visits[offset].depth, path_to(verifier, visits, offset));
    add_hint(verifier->diagnostics, error, "push its operands first: its effect is `%s`",
             opcode_info(instruction->opcode)->effect);
}

static bool visit(Verifier *verifier, Visit *visits, uint32_t offset, Indexes *waiting)
{
    Code *code = verifier->code;
    const Instruction *instruction = &code->instructions.items[offset];
    uint32_t pops = instruction_pops(verifier->bytecode, instruction);
    if (pops > visits[offset].depth) {
        report_underflow(verifier, visits, offset);
        return false;
    }
    uint32_t depth = visits[offset].depth - pops + opcode_info(instruction->opcode)->pushes;
    code->max_stack = depth > code->max_stack ? depth : code->max_stack;

    for (uint32_t i = 0; i < successor_count(code, offset); i++) {
        uint32_t to = successor(code, offset, i);
        bool lacks_item = instruction->opcode == BC_NEXT && i == 0;
        Visit arrival = {true, depth - lacks_item, offset};
        if (!visits[to].is_reached) {
            visits[to] = arrival;
            VECTOR_PUSH(&verifier->scratch, waiting, to);
        } else if (visits[to].depth != arrival.depth) {
            report_join(verifier, visits, to, arrival);
            return false;
        }
    }
    return true;
}

static bool verify_depths(Verifier *verifier)
{
    Visit *visits = ARENA_ARRAY(&verifier->scratch, Visit, verifier->code->instructions.count);
    visits[0] = (Visit){true, 0, NO_INDEX};
    verifier->code->max_stack = 0;
    Indexes waiting = {0};
    VECTOR_PUSH(&verifier->scratch, &waiting, 0);
    while (waiting.count > 0) {
        uint32_t offset = VECTOR_POP(&waiting);
        if (!visit(verifier, visits, offset, &waiting))
            return false;
    }
    return true;
}

static bool refuse_unmarked(Verifier *verifier, uint32_t offset, const char *what)
{
    Diagnostic *error = instruction_fault(
        verifier, offset, "%s without a step mark, so that a step limit could not stop it", what);
    add_hint(verifier->diagnostics, error,
             "put `*` before it, or leave out all marks of the function");
    return false;
}

// A depth-first search that never enters a step finds a cycle where it meets its own path.
static bool verify_cycles(Verifier *verifier)
{
    enum { UNSEEN, ON_PATH, FINISHED };
    const Code *code = verifier->code;
    uint8_t *states = ARENA_ARRAY(&verifier->scratch, uint8_t, code->instructions.count);
    uint32_t *tried = ARENA_ARRAY(&verifier->scratch, uint32_t, code->instructions.count);
    Indexes path = {0};
    for (uint32_t root = 0; root < code->instructions.count; root++) {
        if (states[root] == UNSEEN)
            VECTOR_PUSH(&verifier->scratch, &path, root);
        while (path.count > 0) {
            uint32_t offset = VECTOR_LAST(&path);
            if (code->instructions.items[offset].starts_step ||
                tried[offset] == successor_count(code, offset)) {
                states[VECTOR_POP(&path)] = FINISHED;
                continue;
            }
            states[offset] = ON_PATH;
            uint32_t to = successor(code, offset, tried[offset]++);
            if (states[to] == ON_PATH)
                return refuse_unmarked(verifier, to, "is on a cycle");
            if (states[to] == UNSEEN)
                VECTOR_PUSH(&verifier->scratch, &path, to);
        }
    }
    return true;
}

bool verify_paths(Verifier *verifier)
{
    const Code *code = verifier->code;
    if (opcode_falls_through(VECTOR_LAST(&code->instructions).opcode)) {
        Diagnostic *error = instruction_fault(verifier, code->instructions.count - 1,
                                              "is the last, and control would run off the end");
        add_hint(verifier->diagnostics, error, "end the function with `const nil` and `return`");
        return false;
    }
    if (!code->instructions.items[0].starts_step)
        return refuse_unmarked(verifier, 0, "starts the function");
    return verify_depths(verifier) && verify_cycles(verifier);
}
