// The built-ins that deal in text.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/encoding.h"
#include "vm/builtins/builtins.h"
#include "vm/data/collections.h"
#include "vm/data/printer.h"
#include "vm/data/strings.h"

// ---- Strings ----
//
// The built-ins that take strings apart, or make short ones.

// The largest double has 309 digits before its point.
enum { MOST_DIGITS = 100, LONGEST_FIXED = 312 + MOST_DIGITS };

static bool is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static bool next_word(Text text, size_t *offset, Text *word)
{
    while (*offset < text.length && is_space(text.bytes[*offset]))
        ++*offset;
    size_t start = *offset;
    while (*offset < text.length && !is_space(text.bytes[*offset]))
        ++*offset;
    *word = (Text){text.bytes + start, *offset - start};
    return word->length > 0;
}

// The first pass only measures, so that room for everything can be reserved at once.
bool builtin_split(Vm *vm, const BuiltinCall *call)
{
    if (!expect_tag(vm, call, 0, TAG_STRING, "a string"))
        return false;
    Text text = string_text(call->arguments[0].as.string), word;
    uint64_t count = 0, room = 0, letters = 0;
    for (size_t offset = 0; next_word(text, &offset, &word); count++) {
        room += string_room(word);
        letters += word.length;
    }
    if (!heap_reserve(&vm->heap, room + list_room(count)) ||
        !charge_work(vm, text.length - letters + WORK_PER_WORD * count))
        return false;
    List *words = new_list(vm, count);
    for (size_t offset = 0; words && next_word(text, &offset, &word);) {
        Value string;
        if (!new_string(vm, word, &string))
            return false;
        list_append(vm, words, string);
    }
    return words && give_result(call, list_value(words));
}

bool builtin_type(Vm *vm, const BuiltinCall *call)
{
    Value value = value_read(&call->arguments[0]);
    return give_result(call,
                       string_value(value.tag == TAG_INSTANCE ? value.as.instance->layout->name
                                                              : vm->program.type_names[value.tag]));
}

bool builtin_fixed(Vm *vm, const BuiltinCall *call)
{
    Value digits = call->arguments[1];
    if (!is_number(call->arguments[0]))
        return fail_argument(vm, call, 0, "a number");
    if (digits.tag != TAG_INT || (uint64_t)digits.as.integer > MOST_DIGITS)
        return fail_argument(vm, call, 1, "an int from 0 to 100");
    double number = number_as_float(call->arguments[0]);
    char text[LONGEST_FIXED];
    snprintf(text, sizeof text, "%.*f", (int)digits.as.integer, number);
    Text written = text_of(isnan(number) ? "nan" : text);
    return new_costly_string(vm, written, WORK_PER_FLOAT + WORK_PER_FIXED_DIGIT * written.length,
                             call->result);
}

bool builtin_ord(Vm *vm, const BuiltinCall *call)
{
    Value value = value_read(&call->arguments[0]);
    if (value.tag != TAG_STRING || value.as.string->length != 1)
        return fail_argument(vm, call, 0, "a string of one character");
    if (string_is_ascii(value.as.string))
        return give_result(call, int_value(value.as.string->bytes[0]));
    size_t offset = 0;
    return give_result(call, int_value(utf8_read(string_text(value.as.string), &offset)));
}

bool builtin_chr(Vm *vm, const BuiltinCall *call)
{
    Value code = value_read(&call->arguments[0]);
    if (code.tag == TAG_INT && (uint64_t)code.as.integer < ASCII_COUNT)
        return give_result(call, string_value(vm->program.characters[code.as.integer]));
    if (code.tag != TAG_INT || !is_unicode_character(code.as.integer))
        return fail_argument(vm, call, 0, "a code point from 0 to 0x10FFFF that is no surrogate");
    char bytes[UTF8_LONGEST];
    return new_string(vm, (Text){bytes, utf8_write((int32_t)code.as.integer, bytes)}, call->result);
}

// ---- Output ----
//
// The built-ins that turn any value into text. They build it in the VM's scratch buffer, and stop
// as soon as it is longer than the heap, the work or the output allows.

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

static uint64_t output_left(const Vm *vm)
{
    return vm->options.max_output - vm->stats.output_size;
}

static Printer compose_output(Vm *vm, const BuiltinCall *call)
{
    bool is_line = call->builtin == BUILTIN_PRINT;
    Printer printer = start_text(vm, output_left(vm));
    for (uint32_t i = 0; i < call->count; i++) {
        if (i > 0)
            print_text(&printer, text_of(is_line ? " " : ""));
        print_value(&printer, call->arguments[i], false);
    }
    print_text(&printer, text_of(is_line ? "\n" : ""));
    return printer;
}

// At the output limit, what fits is still written.
bool builtin_print(Vm *vm, const BuiltinCall *call)
{
    Printer printer = compose_output(vm, call);
    if (printer.is_cut && (printer.is_exhausted || printer.limit != output_left(vm)))
        return give_up_text(vm, &printer);

    Text text = buffer_text(&vm->scratch);
    if (!charge_work(vm, text.length + printer.work))
        return false;
    vm->stats.output_size += text.length;
    if (text.length > 0 && !vm->host.write(vm->host.context, vm, text))
        return stop(vm, RUN_STOPPED);
    return printer.is_cut ? stop(vm, RUN_OUTPUT_LIMIT) : give_result(call, NIL_VALUE);
}

bool builtin_write(Vm *vm, const BuiltinCall *call)
{
    return builtin_print(vm, call);
}

static bool refuse_output(void *context, const Vm *vm, Text text)
{
    (void)context, (void)vm, (void)text;
    return false;
}

bool try_to_print(Vm *vm, const BuiltinCall *call)
{
    Printer printer = compose_output(vm, call);
    Text text = buffer_text(&vm->scratch);
    uint64_t work = text.length + printer.work;
    if (printer.is_cut || work > vm->work_left)
        return false;
    if (text.length > 0 && !vm->host.write(vm->host.context, vm, text)) {
        vm->host.write = refuse_output; // so that the second try writes nothing twice
        return false;
    }
    vm->stats.output_size += text.length;
    return charge_work(vm, work) && give_result(call, NIL_VALUE);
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

// ---- Input ----
//
// The built-ins that bring text in from outside. A string is UTF-8, so other bytes are an error.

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
