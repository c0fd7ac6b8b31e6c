// Register allocation, done on the way. A value goes into a register when it is first needed and
// stays there, and when none is free, the one that has been unused for longest is taken. Copying a
// value emits nothing: the two cells then share a register.
#include "vm/jit/compiler.h"

enum { FACTS_OF_AN_INSTRUCTION = 6 };

Value actual_value(const Jit *jit, Cell cell)
{
    const Vm *vm = jit->vm;
    return cell < 0 ? vm->stack[-1 - cell] : vm->frame->slots[cell - jit->context.activation->base];
}

// The globals lie just below the slots of the top level.
Location memory_of(Jit *jit, Cell cell)
{
    Location slots = memory_at(SLOTS_REGISTER, 0, sizeof(Payload));
    if (cell >= 0)
        return nth_value(slots, cell);
    const Activation *outermost = jit->context.activation;
    while (outermost->caller)
        outermost = outermost->caller;
    if (outermost->routine->code->kind == CODE_TOP)
        return nth_value(slots, -1 - cell - (int64_t)jit->vm->program.bytecode->globals.count);
    emit_move(&jit->code, in(TEMPORARY), VM_AT(stack));
    return nth_value(memory_at(TEMPORARY, 0, sizeof(Payload)), -1 - cell);
}

Location payload_of(Jit *jit, const Fact *fact)
{
    if (fact->reg != NO_REGISTER)
        return in(fact->reg);
    return fact->is_constant ? immediate(fact->constant) : memory_of(jit, fact->cell);
}

// ---- Writing back and forgetting ----

void write_back_payload(Jit *jit, Fact *fact)
{
    if (!fact->is_stored && has_payload(fact->tag))
        emit_move(&jit->code, memory_of(jit, fact->cell), payload_of(jit, fact));
    fact->is_stored = true;
}

void write_back_tag(Jit *jit, Fact *fact)
{
    if (fact->stored_tag != fact->tag)
        emit_move(&jit->code, tag_at(memory_of(jit, fact->cell)), immediate(fact->tag));
    fact->stored_tag = fact->tag;
}

void write_back(Jit *jit, Fact *fact)
{
    write_back_payload(jit, fact);
    write_back_tag(jit, fact);
}

// The last fact takes the place of the one that goes, so loops that forget run backwards.
void forget(Jit *jit, Cell cell)
{
    Fact *fact = find_fact(&jit->context, cell);
    if (fact)
        *fact = jit->facts[--jit->context.fact_count];
}

void forget_from(Jit *jit, Cell first)
{
    for (uint32_t i = jit->context.fact_count; i-- > 0;)
        if (jit->facts[i].cell >= first)
            forget(jit, jit->facts[i].cell);
}

// Only the collector looks at a dead slot, and it only cares for objects.
void release(Jit *jit, Fact *fact)
{
    if (fact->tag >= TAG_STRING || is_live(jit, fact->cell)) {
        write_back(jit, fact);
    } else if (fact->stored_tag >= TAG_STRING) {
        fact->tag = TAG_NIL;
        write_back_tag(jit, fact);
    }
    forget(jit, fact->cell);
}

void release_globals(Jit *jit)
{
    for (uint32_t i = jit->context.fact_count; i-- > 0;)
        if (jit->facts[i].cell < 0)
            release(jit, &jit->facts[i]);
}

// The lowest cells are those of callers and of early variables, and are needed last.
void make_room_for_facts(Jit *jit)
{
    while (jit->context.fact_count + FACTS_OF_AN_INSTRUCTION > MOST_FACTS) {
        Fact *lowest = jit->facts;
        for (uint32_t i = 1; i < jit->context.fact_count; i++)
            if (jit->facts[i].cell < lowest->cell)
                lowest = &jit->facts[i];
        write_back(jit, lowest);
        forget(jit, lowest->cell);
    }
}

// ---- Registers ----

static uint32_t registers_for(uint8_t tag)
{
    return tag == TAG_FLOAT ? FLOAT_REGISTERS : INTEGER_REGISTERS;
}

static uint32_t unused_registers(const Jit *jit, uint8_t tag)
{
    uint32_t unused = registers_for(tag);
    for (uint32_t i = 0; i < jit->context.fact_count; i++)
        if (jit->facts[i].reg != NO_REGISTER)
            unused &= ~(1U << jit->facts[i].reg);
    return unused;
}

Register free_register(const Jit *jit, uint8_t tag)
{
    uint32_t unused = unused_registers(jit, tag);
    return unused ? (Register)__builtin_ctz(unused) : NO_REGISTER;
}

bool is_shared(const Jit *jit, const Fact *fact)
{
    for (uint32_t i = 0; i < jit->context.fact_count; i++)
        if (jit->facts[i].reg == fact->reg && &jit->facts[i] != fact)
            return true;
    return false;
}

void spill_register(Jit *jit, Register reg)
{
    for (uint32_t i = 0; i < jit->context.fact_count; i++) {
        Fact *fact = &jit->facts[i];
        if (fact->reg != reg)
            continue;
        if (!fact->is_constant)
            write_back_payload(jit, fact);
        fact->reg = NO_REGISTER;
    }
}

static Register use(Jit *jit, Register reg)
{
    jit->last_use[reg] = ++jit->clock;
    return reg;
}

static Register take_register(Jit *jit, uint8_t tag)
{
    Register oldest = free_register(jit, tag);
    if (oldest != NO_REGISTER)
        return use(jit, oldest);
    for (unsigned reg = 0; reg < REGISTER_COUNT; reg++)
        if (registers_for(tag) >> reg & 1 &&
            (oldest == NO_REGISTER || jit->last_use[reg] < jit->last_use[oldest]))
            oldest = (Register)reg;
    spill_register(jit, oldest);
    return use(jit, oldest);
}

Register load_register(Jit *jit, Cell cell)
{
    Fact *fact = find_fact(&jit->context, cell);
    if (fact->reg == NO_REGISTER) {
        Register reg = take_register(jit, fact->tag);
        emit_move(&jit->code, in(reg), payload_of(jit, fact));
        fact->reg = reg;
    }
    return use(jit, fact->reg);
}

Location load_operand(Jit *jit, Cell cell)
{
    const Fact *fact = find_fact(&jit->context, cell);
    return fact->is_constant ? immediate(fact->constant) : in(load_register(jit, cell));
}

// ---- New values ----

static Fact *define(Jit *jit, Cell cell, Fact value)
{
    Fact *fact = find_fact(&jit->context, cell);
    value.cell = cell;
    value.stored_tag = fact ? fact->stored_tag : UNKNOWN_TAG;
    value.is_stored = !has_payload(value.tag);
    if (!fact)
        fact = &jit->facts[jit->context.fact_count++];
    *fact = value;
    return fact;
}

void learn_tag(Jit *jit, Cell cell, uint8_t tag)
{
    Fact *fact = define(jit, cell, (Fact){.tag = tag, .reg = NO_REGISTER});
    fact->stored_tag = tag;
    fact->is_stored = true;
}

void define_constant(Jit *jit, Cell cell, Value value)
{
    define(jit, cell,
           (Fact){.tag = (uint8_t)value.tag,
                  .reg = NO_REGISTER,
                  .is_constant = has_payload(value.tag),
                  .constant = has_payload(value.tag) ? value.as.integer : 0});
}

Register define_register(Jit *jit, Cell cell, uint8_t tag)
{
    Fact *fact = define(jit, cell, (Fact){.tag = tag, .reg = NO_REGISTER});
    fact->reg = take_register(jit, tag);
    return fact->reg;
}

Cell result_cell(const Jit *jit)
{
    return jit->has_stored ? jit->context.activation->base + (Cell)jit->instruction[1].a
                           : jit->first;
}

// A result that is stored at once goes to the register that its variable has, so that `i += 1` is
// one instruction. Otherwise it takes over that of the first operand.
Register define_result(Jit *jit, uint8_t tag)
{
    const Point *point =
        &profile_of(jit, jit->context.activation->routine)->points[jit->context.offset];
    jit->has_stored = jit->instruction[1].opcode == BC_STORE && !jit->instruction[1].starts_step &&
                      !point[1].is_merge;
    const Fact *old = find_fact(&jit->context, result_cell(jit));
    Register preferred = old ? old->reg : NO_REGISTER;
    forget_from(jit, jit->first);
    Fact *fact = define(jit, result_cell(jit), (Fact){.tag = tag, .reg = NO_REGISTER});
    bool is_unused = preferred != NO_REGISTER && unused_registers(jit, tag) >> preferred & 1;
    fact->reg = is_unused ? use(jit, preferred) : take_register(jit, tag);
    return fact->reg;
}

void copy_value(Jit *jit, Location to, Location from)
{
    emit_move(&jit->code, payload_at(to), payload_at(from));
    emit_move(&jit->code, tag_at(to), tag_at(from));
}

void copy_cell(Jit *jit, Cell to, Cell from)
{
    const Fact *fact = find_fact(&jit->context, from);
    if (!fact) {
        emit_move(&jit->code, in(SCRATCH), memory_of(jit, from));
        emit_move(&jit->code, in(SECOND_SCRATCH), tag_at(memory_of(jit, from)));
        emit_move(&jit->code, memory_of(jit, to), in(SCRATCH));
        emit_move(&jit->code, tag_at(memory_of(jit, to)), in(SECOND_SCRATCH));
        forget(jit, to);
        return;
    }
    // Writing a large constant to a global would need TEMPORARY twice, so no global is a constant.
    if (has_payload(fact->tag) && (!fact->is_constant || to < 0))
        load_register(jit, from);
    Fact *copy = define(jit, to, *fact);
    if (to < 0 && copy->is_constant) {
        copy->is_constant = false;
        copy->shape = copy->tag == TAG_FUNCTION ? copy->shape : NULL;
    }
}

// Every frame has a spare cell above its operands.
void swap_cells(Jit *jit, Cell lower)
{
    copy_cell(jit, lower + 2, lower);
    copy_cell(jit, lower, lower + 1);
    copy_cell(jit, lower + 1, lower + 2);
}

void store_cell(Jit *jit, Location place, Cell cell)
{
    const Fact *fact = find_fact(&jit->context, cell);
    if (!fact) {
        copy_value(jit, place, memory_of(jit, cell));
        return;
    }
    if (has_payload(fact->tag))
        emit_move(&jit->code, payload_at(place), payload_of(jit, fact));
    emit_move(&jit->code, tag_at(place), immediate(fact->tag));
}
