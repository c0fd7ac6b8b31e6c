// The code of the built-in functions, whose signatures are in lang/builtins.h. A built-in runs to
// its end within one instruction, and never calls the program back.
#pragma once

#include "vm/failure.h"

typedef struct {
    Builtin builtin;
    uint32_t count; // one that the signature accepts
    const Value *arguments;
    Value *result; // may be one of the arguments, so it is written last
} BuiltinCall;

typedef bool (*BuiltinCode)(Vm *vm, const BuiltinCall *call);

#define X(id, name, fewest, most) bool builtin_##name(Vm *vm, const BuiltinCall *call);
BUILTINS(X)
#undef X

BuiltinCode builtin_code(Builtin builtin);

// `print` or `write` for a tier. False means that the built-in's own code must do the call.
bool try_to_print(Vm *vm, const BuiltinCall *call);

ALWAYS_INLINE bool give_result(const BuiltinCall *call, Value value)
{
    value_write(call->result, value);
    return true;
}

// `wanted` completes "needs ...", as in "a list".
bool fail_argument(Vm *vm, const BuiltinCall *call, uint32_t index, const char *wanted) COLD;

ALWAYS_INLINE bool expect_tag(Vm *vm, const BuiltinCall *call, uint32_t index, Tag tag,
                              const char *wanted)
{
    return LIKELY(call->arguments[index].tag == tag) || fail_argument(vm, call, index, wanted);
}
