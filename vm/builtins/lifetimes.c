// The built-ins through which a program meets the collector.
#include "vm/builtins/builtins.h"
#include "vm/interpreter/collecting.h"

// The one instruction that collects in its middle. It holds no pointer into the heap meanwhile.
bool builtin_gc(Vm *vm, const BuiltinCall *call)
{
    return collect_on_request(vm) && give_result(call, NIL_VALUE);
}

bool builtin_weak(Vm *vm, const BuiltinCall *call)
{
    Value target = call->arguments[0];
    if (target.tag != TAG_LIST && target.tag != TAG_MAP && target.tag != TAG_CLOSURE &&
        target.tag != TAG_FUNCTION && target.tag != TAG_GENERATOR && target.tag != TAG_INSTANCE)
        return fail_argument(vm, call, 0, "a list, a map, a closure, a generator or an instance");
    Weak *weak = heap_allocate(&vm->heap, TAG_WEAK, sizeof(Weak));
    if (!weak)
        return false;
    weak->target = target;
    heap_track_weak(&vm->heap, weak);
    return give_result(call, object_value(TAG_WEAK, weak));
}

bool builtin_free(Vm *vm, const BuiltinCall *call)
{
    Value value = call->arguments[0];
    if (value.tag != TAG_LIST && value.tag != TAG_MAP && value.tag != TAG_INSTANCE)
        return fail_argument(vm, call, 0, "a list, a map or an instance");
    return heap_free(&vm->heap, value.as.object) && give_result(call, NIL_VALUE);
}
