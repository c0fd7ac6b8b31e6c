// A watched run leaves marks between its machine instructions. This turns them into a report.
#include "vm/jit/report.h"

#include <inttypes.h>

#include "vm/jit/compiler.h"

typedef struct {
    Arena *arena;
    const Jit *jit;
    uint32_t line, exit; // the next ones
} Reporter;

static const char *slot_name(Arena *arena, const Code *code, uint32_t slot)
{
    if (slot >= code->slots.count)
        return arena_format(arena, "operand %" PRIu32, slot - code->slots.count);
    bool is_index = false; // a loop has two slots in a row
    for (uint32_t i = slot; i > 0 && code->slots.items[i].kind == SLOT_LOOP &&
                            code->slots.items[i - 1].kind == SLOT_LOOP;
         i--)
        is_index = !is_index;
    return is_index ? arena_format(arena, "index of %s", code->slots.items[slot - 1].name)
                    : code->slots.items[slot].name;
}

static const char *cell_name(const Reporter *reporter, const Activation *innermost, Cell cell)
{
    if (cell == RESULT_CELL)
        return "what is read";
    if (cell < 0)
        return reporter->jit->vm->program.bytecode->globals.items[-1 - cell];
    const Activation *owner = innermost;
    while (cell < owner->base)
        owner = owner->caller;
    const Code *code = owner->routine->code;
    const char *name = slot_name(reporter->arena, code, (uint32_t)(cell - owner->base));
    return owner == innermost ? name : arena_format(reporter->arena, "%s of %s", name, code->name);
}

static const char *type_name(Arena *arena, const Fact *fact)
{
    if (!fact->shape)
        return tag_name(fact->tag);
    const char *shape = shape_name(fact->tag, fact->shape);
    return fact->tag == TAG_INSTANCE ? shape
                                     : arena_format(arena, "%s %s", tag_name(fact->tag), shape);
}

static void add_assumptions(const Reporter *reporter, JitPiece *piece, const Context *context)
{
    // In the order of the cells, which is that of the declarations.
    for (Cell after = NO_CELL; piece->assumptions.count < context->fact_count;) {
        const Fact *next = NULL;
        for (const Fact *fact = context->facts; fact < context->facts + context->fact_count; fact++)
            if (fact->cell > after && (!next || fact->cell < next->cell))
                next = fact;
        if (!next)
            return;
        after = next->cell;
        const char *home = next->reg != NO_REGISTER ? register_name(next->reg)
                           : has_payload(next->tag) ? "memory"
                                                    : NULL;
        VECTOR_PUSH(reporter->arena, &piece->assumptions,
                    (JitAssumption){cell_name(reporter, context->activation, next->cell),
                                    type_name(reporter->arena, next), home});
    }
}

static const char *check_text(const Reporter *reporter, const Exit *exit)
{
    if (exit->cell == NO_CELL)
        return exit->check;
    return arena_format(reporter->arena, "%s is %s",
                        cell_name(reporter, exit->context.activation, exit->cell), exit->check);
}

// The jump ends at `end`. Exits and versions are both in order of address.
static const char *jump_remark(Reporter *reporter, CodeAddress end, CodeAddress target)
{
    const Jit *jit = reporter->jit;
    while (reporter->exit < jit->exits.count && jit->exits.items[reporter->exit]->jump < end)
        reporter->exit++;
    const Exit *exit = reporter->exit < jit->exits.count ? jit->exits.items[reporter->exit] : NULL;
    if (exit && exit->jump == end)
        return arena_format(reporter->arena, "exit %" PRIu32 "%s%s", exit->number,
                            exit->check ? ", unless " : "",
                            exit->check ? check_text(reporter, exit) : "");
    for (uint32_t i = jit->versions.count; i-- > 0;)
        if (jit->versions.items[i]->address == target)
            return arena_format(reporter->arena, "version %" PRIu32, i + 1);
    return NULL;
}

static void add_instructions(Reporter *reporter, JitTranslation *translation, CodeAddress end)
{
    const Assembler *a = &reporter->jit->code;
    for (; reporter->line < a->lines.count && a->lines.items[reporter->line].address < end;
         reporter->line++) {
        const AssemblyLine *line = &a->lines.items[reporter->line];
        CodeAddress next = reporter->line + 1 < a->lines.count ? line[1].address : a->here;
        JitInstruction instruction = {
            .address = line->address,
            .bytes = {(const char *)a->code + line->address, next - line->address},
            .text = line->text};
        if (line->is_jump) {
            CodeAddress target = jump_target(a, next);
            instruction.text = arena_format(reporter->arena, "%s 0x%" PRIx32, line->text, target);
            instruction.remark = jump_remark(reporter, next, target);
        }
        VECTOR_PUSH(reporter->arena, &translation->instructions, instruction);
    }
}

static JitPiece start_piece(const Reporter *reporter, const Mark *mark)
{
    JitPiece piece = {.kind = "entry",
                      .place = {mark->activation->routine->code, mark->offset},
                      .step = mark->step};
    for (const Activation *outer = mark->activation->caller; outer; outer = outer->caller)
        piece.inlined_in = outer->routine->code;
    if (mark->kind == MARK_EXIT) {
        piece.kind = "exit";
        piece.number = mark->exit->number;
    } else if (mark->kind == MARK_VERSION) {
        piece.kind = "version";
        piece.number = mark->version->number;
        piece.is_replaced = mark->version->is_replaced;
        add_assumptions(reporter, &piece, &mark->version->context);
    }
    return piece;
}

static void add_mark(Reporter *reporter, JitReport *report, const Mark *mark, CodeAddress end)
{
    if (report->pieces.count == 0 ||
        (mark->kind != MARK_INSTRUCTION && mark->kind != MARK_TRANSITION))
        VECTOR_PUSH(reporter->arena, &report->pieces, start_piece(reporter, mark));
    JitTranslation translation = {.place = {mark->activation->routine->code, mark->offset},
                                  .is_transition = mark->kind != MARK_INSTRUCTION};
    if (mark->reg != NO_REGISTER) {
        translation.variable = cell_name(reporter, mark->activation, mark->variable);
        translation.home = register_name(mark->reg);
    }
    add_instructions(reporter, &translation, end);
    if (!translation.is_transition || translation.instructions.count > 0)
        VECTOR_PUSH(reporter->arena, &VECTOR_LAST(&report->pieces).translations, translation);
}

JitReport jit_report(Arena *arena, const Vm *vm)
{
    const Jit *jit = vm->tier_state;
    JitReport report = {.is_refused = jit->is_refused, .is_full = code_is_full(jit)};
    if (jit->marks.count == 0)
        return report;
    Reporter reporter = {.arena = arena, .jit = jit};
    const Mark *marks = jit->marks.items;
    report.code_size = jit->code.here - marks[0].address;
    add_instructions(&reporter, &(JitTranslation){0}, marks[0].address); // the gateway
    for (uint32_t i = 0; i < jit->marks.count; i++)
        add_mark(&reporter, &report, &marks[i],
                 i + 1 < jit->marks.count ? marks[i + 1].address : jit->code.here);
    for (uint32_t i = 0; i < jit->exits.count; i++) {
        const Exit *exit = jit->exits.items[i];
        JitPlace place = {exit->context.activation->routine->code, exit->context.offset};
        if (exit->check && exit->count > 0)
            VECTOR_PUSH(arena, &report.guards,
                        (JitGuard){exit->number, place, check_text(&reporter, exit), exit->count,
                                   exit->is_compiled});
    }
    return report;
}
