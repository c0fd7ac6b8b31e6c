// The built-ins that turn any value into text. They build it in the VM's scratch buffer, and stop
// as soon as it is longer than the heap, the work or the output allows.
#include "vm/builtins/builtins.h"
#include "vm/data/printer.h"
#include "vm/data/strings.h"

enum { LONGEST_ASSERTION = 500 };

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t heap_left(const Vm *vm)
{
    return vm->heap.limit - vm->heap.used;
}

static Printer start_text(Vm *vm, uint64_t limit)
{
    buffer_clear(&vm->scratch);
    limit = smaller(smaller(limit, LARGEST_OBJECT), smaller(heap_left(vm), vm->work_left));
    return (Printer){.out = &vm->scratch, .limit = limit, .work_limit = vm->work_left};
}

// The text was cut, and not by the output limit.
static bool give_up_text(Vm *vm, const Printer *printer)
{
    if (printer->is_exhausted || printer->limit == LARGEST_OBJECT)
        vm->heap.is_exhausted = true;
    else if (printer->limit == vm->work_left || printer->work > vm->work_left)
        stop_at_work_limit(vm);
    else
        vm->heap.wanted = printer->limit + 1;
    return false;
}

// At the output limit, what fits is still written.
static bool print_arguments(Vm *vm, const BuiltinCall *call, Text separator, Text ending)
{
    uint64_t output_left = vm->options.max_output - vm->stats.output_size;
    Printer printer = start_text(vm, output_left);
    for (uint32_t i = 0; i < call->count; i++) {
        if (i > 0)
            print_text(&printer, separator);
        print_value(&printer, call->arguments[i], false);
    }
    print_text(&printer, ending);
    if (printer.is_cut && (printer.is_exhausted || printer.limit != output_left))
        return give_up_text(vm, &printer);

    Text text = buffer_text(&vm->scratch);
    if (!charge_work(vm, text.length + printer.work))
        return false;
    vm->stats.output_size += text.length;
    if (text.length > 0 && !vm->host.write(vm->host.context, vm, text))
        return stop(vm, RUN_STOPPED);
    return printer.is_cut ? stop(vm, RUN_OUTPUT_LIMIT) : give_result(call, NIL_VALUE);
}

bool builtin_print(Vm *vm, const BuiltinCall *call)
{
    return print_arguments(vm, call, text_of(" "), text_of("\n"));
}

bool builtin_write(Vm *vm, const BuiltinCall *call)
{
    return print_arguments(vm, call, text_of(""), text_of(""));
}

bool builtin_str(Vm *vm, const BuiltinCall *call)
{
    Value value = value_read(&call->arguments[0]);
    char digits[INT_DIGITS];
    if (value.tag == TAG_STRING)
        return give_result(call, value);
    if (value.tag == TAG_INT)
        return new_string(vm, int_text(value.as.integer, digits), call->result);
    Printer printer = start_text(vm, NO_LIMIT);
    print_value(&printer, value, false);
    if (printer.is_cut)
        return give_up_text(vm, &printer);
    return new_costly_string(vm, buffer_text(&vm->scratch), printer.work, call->result);
}

bool builtin_assert(Vm *vm, const BuiltinCall *call)
{
    Value condition = value_read(&call->arguments[0]);
    if (condition.tag == TAG_BOOL && condition.as.integer)
        return give_result(call, NIL_VALUE);
    Buffer message = {0};
    if (call->count > 1) {
        buffer_clear(&vm->scratch);
        Printer printer = {.out = &vm->scratch, .limit = LONGEST_ASSERTION};
        print_value(&printer, call->arguments[1], false);
        buffer_add_string(&message, ": ");
        buffer_add_visible(&message, buffer_text(&vm->scratch));
        buffer_add_string(&message, printer.is_cut ? "…" : "");
    }
    fail(vm, "assertion failed%s", buffer_finish(&message, &vm->arena).bytes);
    return condition.tag != TAG_BOOL &&
           hint(vm, "only `true` passes, and this is %s", named(vm, condition));
}
