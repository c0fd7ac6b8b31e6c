#include "vm/builtins/builtins.h"

BuiltinCode builtin_code(Builtin builtin)
{
    static const BuiltinCode codes[] = {
#define X(id, name, fewest, most) builtin_##name,
        BUILTINS(X)
#undef X
    };
    return codes[builtin];
}

bool fail_argument(Vm *vm, const BuiltinCall *call, uint32_t index, const char *wanted)
{
    static const char *const positions[] = {" as its first argument", " as its second argument",
                                            " as its third argument"};
    Value argument = call->arguments[index];
    fail(vm, "`%s` needs %s%s, but got %s", builtin_signature(call->builtin)->name, wanted,
         call->count > 1 ? positions[index] : "", named(vm, argument));
    return is_ref(argument) && hint(vm, "`*r` reads the value that the ref `r` leads to");
}
