// Superinstructions as text. A slot goes by its name, and the operand stack by s0, s1, ... from its
// bottom.
#include "vm/fused/fuse.h"

#include "vm/fused/fuse/superinstructions.h"
#include "vm/program.h"

typedef struct {
    const Bytecode *bytecode;
    const Code *code;
    Buffer text;
} Describer;

static void write_position(Describer *self, FramePosition position)
{
    const Names *globals = &self->bytecode->globals;
    FramePosition slot_count = (FramePosition)self->code->slots.count;
    if (position < 0)
        buffer_add_string(&self->text, globals->items[(FramePosition)globals->count + position]);
    else if (position < slot_count)
        buffer_add_string(&self->text, self->code->slots.items[position].name);
    else
        buffer_format(&self->text, "s%d", (int)(position - slot_count));
}

static void write_positions(Describer *self, FramePosition first, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        buffer_add_string(&self->text, i > 0 ? ", " : "");
        write_position(self, first + (FramePosition)i);
    }
}

static const char *argument_name(const Describer *self, const Instruction *instruction)
{
    const Bytecode *bytecode = self->bytecode;
    switch (opcode_info(instruction->opcode)->a) {
    case ARG_NAME: return bytecode->names.items[instruction->a];
    case ARG_GLOBAL: return bytecode->globals.items[instruction->a];
    case ARG_METHOD: return bytecode_slot_method(bytecode, instruction->a)->name;
    case ARG_CLASS: return bytecode->classes.items[instruction->a].name;
    case ARG_BUILTIN: return builtin_signature((Builtin)instruction->a)->name;
    case ARG_CAPTURE: return self->code->captures.items[instruction->a];
    default: return bytecode->functions.items[instruction->a]->name;
    }
}

static void write_argument(Describer *self, uint32_t offset)
{
    const Instruction *instruction = &self->code->instructions.items[offset];
    if (instruction->opcode == BC_REF_GLOBAL)
        buffer_add_string(&self->text, "&");
    if (instruction->opcode == BC_CONST)
        constant_write(&self->text, self->bytecode->constants.items[instruction->a]);
    else
        buffer_add_string(&self->text, argument_name(self, instruction));
}

// `!<` is not `>=`, where one side may be nan.
static void write_comparison(Describer *self, unsigned outcomes)
{
    for (int negated = 0; negated < 2; negated++, outcomes ^= ALL_OUTCOMES)
        for (Operator op = OPERATOR_EQ; op <= OPERATOR_GE; op++)
            if (true_outcomes(op) == outcomes) {
                buffer_format(&self->text, "%s%s", negated ? "!" : "", operator_spelling(op));
                return;
            }
}

static void write_placeholder(Describer *self, const Superinstruction *super, char letter)
{
    switch (letter) {
    case 'r': write_position(self, super->result); break;
    case 'a': write_position(self, super->a); break;
    case 'b': write_position(self, super->b); break;
    case 'c': write_position(self, super->c); break;
    case 'm': write_positions(self, super->b, super->count); break;
    case 'k': write_argument(self, super->constant); break;
    case 'n': write_argument(self, super->action); break;
    case '?': write_comparison(self, super->outcomes); break;
    case 't': buffer_format(&self->text, "%u", (unsigned)super->target); break;
    default: buffer_format(&self->text, "%%%c", letter); break;
    }
}

static void write_super(Describer *self, const Superinstruction *super)
{
    static const char *const effects[] = {
#define X(kind, name, effect) effect,
        SUPERINSTRUCTIONS(X)
#undef X
    };
    if (self->text.length > 0)
        buffer_add_string(&self->text, "; ");
    for (const char *letter = effects[super->kind]; *letter; letter++) {
        if (*letter == '%')
            write_placeholder(self, super, *++letter);
        else
            buffer_add(&self->text, (Text){letter, 1});
    }
}

const char **fuse_describe(Arena *arena, const Bytecode *bytecode, const Code *code)
{
    const uint32_t *depths = stack_depths(arena, bytecode, code);
    FusedCode fused = fuse(arena, bytecode, code, depths);
    Describer describer = {.bytecode = bytecode, .code = code};
    const char **texts = ARENA_ARRAY(arena, const char *, code->instructions.count);
    for (uint32_t offset = code->instructions.count, end = fused.list.count; offset-- > 0;) {
        if (depths[offset] == NO_INDEX)
            texts[offset] = "plain";
        if (fused.entries[offset] == NO_INDEX)
            continue;
        for (uint32_t i = fused.entries[offset]; i < end; i++)
            write_super(&describer, &fused.list.items[i]);
        texts[offset] = buffer_finish(&describer.text, arena).bytes;
        end = fused.entries[offset];
    }
    return texts;
}
