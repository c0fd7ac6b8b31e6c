// The built-ins that take strings apart, or make short ones.
#include <math.h>
#include <stdio.h>

#include "vm/builtins/builtins.h"
#include "vm/data/lists.h"
#include "vm/data/strings.h"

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
