// The built-ins that bring text in from outside. A string is UTF-8, so other bytes are an error.
#include <inttypes.h>

#include "base/encoding.h"
#include "vm/builtins/builtins.h"
#include "vm/data/lists.h"
#include "vm/data/strings.h"

static void read_more(Vm *vm)
{
    Input *input = &vm->input;
    if (input->start > 0) {
        input->bytes.length -= input->start;
        input->scanned -= input->start;
        memmove(input->bytes.bytes, input->bytes.bytes + input->start, input->bytes.length);
        input->start = 0;
    }
    Text more = vm->host.read(vm->host.context, vm);
    buffer_add(&input->bytes, more);
    input->has_ended = more.length == 0;
}

// Reads until `scanned` is at a line feed or the end. False if the line cannot fit into the heap.
static bool find_line_end(Vm *vm)
{
    Input *input = &vm->input;
    for (;;) {
        Text all = buffer_text(&input->bytes);
        const char *end = memchr(all.bytes + input->scanned, '\n', all.length - input->scanned);
        input->scanned = end ? (size_t)(end - all.bytes) : all.length;
        if (end || input->has_ended)
            return true;
        if (input->scanned - input->start > vm->heap.limit)
            return stop(vm, RUN_HEAP_LIMIT);
        read_more(vm);
    }
}

// The line is used up only once its string exists, since the instruction may be tried again.
bool builtin_read_line(Vm *vm, const BuiltinCall *call)
{
    Input *input = &vm->input;
    if (!find_line_end(vm))
        return false;
    bool has_line_end = input->scanned < input->bytes.length;
    Text line = text_slice(buffer_text(&input->bytes), input->start, input->scanned);
    if (input->lines_read == 0)
        line = text_without_byte_order_mark(line);
    if (has_line_end && text_ends_with(line, "\r"))
        line.length--;
    Position fault = find_encoding_fault(line);
    if (fault.line != 0)
        return fail(vm, "the input " NOT_UTF8_TEXT " at line %" PRIu64 ", column %u; " SAVE_AS_UTF8,
                    input->lines_read + fault.line, fault.column);
    if (!has_line_end && line.length == 0)
        give_result(call, NIL_VALUE);
    else if (!new_string(vm, line, call->result))
        return false;
    input->scanned += has_line_end;
    input->start = input->scanned;
    input->lines_read++;
    input->has_ended = false; // the next call asks again: a host may have more by then
    return true;
}

bool builtin_args(Vm *vm, const BuiltinCall *call)
{
    const Names *arguments = &vm->options.arguments;
    uint64_t room = list_room(arguments->count);
    for (uint32_t i = 0; i < arguments->count; i++) {
        Text argument = text_of(arguments->items[i]);
        if (find_encoding_fault(argument).line != 0)
            return fail(vm, "argument %u of the program " NOT_UTF8_TEXT, i + 1);
        room += string_room(argument);
    }
    List *list = heap_reserve(&vm->heap, room) ? new_list(vm, arguments->count) : NULL;
    for (uint32_t i = 0; list && i < arguments->count; i++) {
        Value string;
        if (!new_string(vm, text_of(arguments->items[i]), &string))
            return false;
        list_append(vm, list, string);
    }
    return list && give_result(call, list_value(list));
}
