// What is too long to be worth machine code is done by the interpreter's own C functions. A helper
// fits one to the single way in which machine code calls C.
#include "vm/builtins/builtins.h"
#include "vm/data/operators.h"
#include "vm/data/places.h"
#include "vm/fused/fuse/superinstructions.h"
#include "vm/interpreter/interpreter.h"
#include "vm/jit/compiler.h"

void call_helper(Jit *jit, Helper helper, Cell first, uint32_t a, uint32_t b)
{
    for (uint32_t i = 0; i < jit->context.fact_count; i++)
        if (jit->facts[i].cell >= first)
            write_back(jit, &jit->facts[i]);
    forget_from(jit, first);
    for (unsigned reg = 0; reg < REGISTER_COUNT; reg++)
        if (!(KEPT_BY_C >> reg & 1))
            spill_register(jit, (Register)reg);
    JumpCondition has_failed =
        emit_c_call(&jit->code, (uintptr_t)helper, memory_of(jit, first), a, b);
    exit_if(jit, has_failed, EXIT_INTERPRETER)->check = "it needs no collection, and is no error";
}

// The operands are `v`, and what the helper is told besides is `a` and `b`.
#define HELPER(name, work)                                                                         \
    bool name(Vm *vm, Value *v, uint32_t a, uint32_t b)                                            \
    {                                                                                              \
        (void)a, (void)b;                                                                          \
        return work;                                                                               \
    }
#define V(index) value_read(&v[index])

// clang-format off
static HELPER(help_arithmetic, apply_arithmetic(vm, (Operator)a, V(0), V(1), v))
static HELPER(help_comparison, apply_comparison(vm, (Operator)a, V(0), V(1), v))
static HELPER(help_unary,      apply_unary(vm, (Operator)a, V(0), v))
static HELPER(help_list,       list_from_operands(vm, v, a, v))
static HELPER(help_closure,    make_closure(vm, &vm->program.routines[a], v, v))
static HELPER(help_get_index,  get_index(vm, V(0), V(1), v))
static HELPER(help_set_index,  set_index(vm, V(0), V(1), V(2)))
static HELPER(help_ref_index,  ref_index(vm, V(0), V(1), v))
static HELPER(help_get_field,  get_field(vm, V(0), a, v))
static HELPER(help_set_field,  set_field(vm, V(0), a, V(1)))
static HELPER(help_ref_field,  ref_field(vm, V(0), a, v))
static HELPER(help_get_ref,    get_ref(vm, V(0), v))
static HELPER(help_set_ref,    set_ref(vm, V(0), V(1)))
static HELPER(help_check_ref,  check_ref(vm, V(0)))
static HELPER(help_print,      try_to_print(vm, &(BuiltinCall){(Builtin)a, b, v, v}))
HELPER(help_builtin,           builtin_code((Builtin)a)(vm, &(BuiltinCall){(Builtin)a, b, v, v}))
HELPER(help_join,              strings_join(vm, v[0].as.string, v[1].as.string, v))
HELPER(help_new_box,           new_box(vm, V(0), v))
HELPER(help_store_box,         set_ref(vm, V(1), V(0)))

// The built-in is a value, and its arguments follow the first operand.
bool help_call_builtin(Vm *vm, Value *operands, uint32_t index, uint32_t count)
{
    Builtin builtin = (Builtin)operands[index].as.integer;
    return builtin_can_be_retried(builtin) && builtin_accepts(builtin, count) &&
           builtin_code(builtin)(vm, &(BuiltinCall){builtin, count, operands + 1, operands});
}
// clang-format on

bool help_switch(Vm *vm, Value *operands, uint32_t routine, uint32_t table)
{
    Value value = value_read(operands);
    if (is_long_string(value))
        return false;
    operands->as.integer = jump_table_target(&vm->program.routines[routine].tables[table], value);
    operands->tag = TAG_INT;
    return true;
}

bool help_read_weak(Vm *vm, Value *operands, uint32_t a, uint32_t b)
{
    (void)a, (void)b;
    value_write(operands, heap_read_weak(&vm->heap, operands->as.weak));
    return true;
}

bool help_new_instance(Vm *vm, Value *operands, uint32_t layout, uint32_t b)
{
    (void)b;
    Instance *instance = new_instance(vm, &vm->program.layouts[layout]);
    if (instance)
        value_write(operands, object_value(TAG_INSTANCE, instance));
    return instance != NULL;
}

bool help_new_generator(Vm *vm, Value *operands, uint32_t index, uint32_t skipped)
{
    const Routine *routine = &vm->program.routines[index];
    return new_generator(vm, routine, routine->is_closure ? operands->as.closure : NULL,
                         operands + skipped, operands);
}

bool help_box_parameters(Vm *vm, Value *operands, uint32_t index, uint32_t b)
{
    (void)b;
    const Routine *routine = &vm->program.routines[index];
    return heap_reserve(&vm->heap, boxes_room(routine)) && box_parameters(vm, routine, operands);
}

bool help_barrier(Vm *vm, Value *operands, uint32_t is_filled, uint32_t b)
{
    (void)b;
    if (is_filled)
        heap_filled(&vm->heap, operands->as.object);
    else
        heap_emptying(&vm->heap, operands->as.object);
    return true;
}

// The iterator lies `distance` cells below.
bool help_next(Vm *vm, Value *operands, uint32_t distance, uint32_t b)
{
    (void)b;
    return iterator_next(vm, (operands - distance)->as.iterator, operands);
}

// The string and the index lie `distance` cells below.
bool help_character(Vm *vm, Value *operands, uint32_t distance, uint32_t b)
{
    (void)b;
    const Value *string = operands - distance;
    return string_character(vm, string->as.string, (uint32_t)string[1].as.integer, operands);
}

static bool prints(uint32_t builtin)
{
    return builtin == BUILTIN_PRINT || builtin == BUILTIN_WRITE;
}

bool needs_interpreter(const Instruction *instruction)
{
    if (instruction->opcode != BC_CALL_BUILTIN)
        return false;
    Builtin builtin = (Builtin)instruction->a;
    return !builtin_accepts(builtin, instruction->b) ||
           !(builtin_can_be_retried(builtin) || prints(builtin) || builtin == BUILTIN_POOL);
}

Translation translate_with_helper(Jit *jit)
{
    static const Helper helpers[OPCODE_COUNT] = {
        [BC_LIST] = help_list,           [BC_CLOSURE] = help_closure,
        [BC_GET_INDEX] = help_get_index, [BC_SET_INDEX] = help_set_index,
        [BC_REF_INDEX] = help_ref_index, [BC_GET_FIELD] = help_get_field,
        [BC_SET_FIELD] = help_set_field, [BC_REF_FIELD] = help_ref_field,
        [BC_GET_REF] = help_get_ref,     [BC_SET_REF] = help_set_ref,
        [BC_REF_REF] = help_check_ref,   [BC_CALL_BUILTIN] = help_builtin,
    };
    Opcode opcode = jit->instruction->opcode;
    uint32_t a = jit->instruction->a;
    Helper helper = opcode == BC_CALL_BUILTIN && prints(a) ? help_print : helpers[opcode];
    if (opcode >= BC_ADD && opcode <= BC_COMPLEMENT) {
        helper = opcode <= BC_SHR  ? help_arithmetic
                 : opcode <= BC_GE ? help_comparison
                                   : help_unary;
        a = OPERATOR_ADD + (opcode - BC_ADD);
    }
    if (!helper || needs_interpreter(jit->instruction))
        return UNTRANSLATED;
    if (opcode == BC_GET_REF || opcode == BC_SET_REF)
        release_globals(jit);
    call_helper(jit, helper, jit->first, a, jit->instruction->b);
    return TRANSLATED;
}
