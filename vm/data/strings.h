// Strings are immutable UTF-8. Comparing their bytes compares their code points, and printing them
// needs no conversion.
//
// The empty string and those of one ASCII character exist once each, so fused code compares them by
// address. To keep that true, only the functions of this module make strings.
#pragma once

#include <string.h>

#include "vm/failure.h"

// Comparing longer strings than this is charged as work.
enum { SHORT_STRING = 64 };

ALWAYS_INLINE Value string_value(String *string)
{
    return object_value(TAG_STRING, string);
}

ALWAYS_INLINE Text string_text(const String *string)
{
    return (Text){string->bytes, string->size};
}

ALWAYS_INLINE bool string_is_ascii(const String *string)
{
    return string->size == string->length;
}

// Never 0, which stands for a hash that is not computed yet.
ALWAYS_INLINE uint32_t string_hash(const String *string)
{
    uint32_t hash = (uint32_t)text_hash(string_text(string));
    return hash ? hash : 1;
}

ALWAYS_INLINE bool is_long_string(Value value)
{
    return value.tag == TAG_STRING && value.as.string->size > SHORT_STRING;
}

// For an instruction that hashes the value.
ALWAYS_INLINE bool charge_for_hashing(Vm *vm, Value value)
{
    return !is_long_string(value) || charge_work(vm, value.as.string->size);
}

ALWAYS_INLINE bool strings_equal(const String *a, const String *b)
{
    return a == b || (a->size == b->size && a->bytes[0] == b->bytes[0] &&
                      memcmp(a->bytes, b->bytes, a->size) == 0);
}

// Makes the strings that exist once. It comes before any other string is made.
void make_unique_strings(Program *program, Arena *arena);

// The one string with this text, or NULL if the text may have several.
ALWAYS_INLINE String *unique_string(const Program *program, Text text)
{
    if (text.length == 1 && (uint8_t)text.bytes[0] < ASCII_COUNT)
        return program->characters[(uint8_t)text.bytes[0]];
    return text.length == 0 ? program->empty_string : NULL;
}

// The texts must be valid UTF-8. A permanent string lies outside the heap, for the whole run.
String *permanent_string(const Program *program, Arena *arena, Text text);
bool new_string(Vm *vm, Text text, Value *result);

// The same, and charges for the work that it took to write the text.
bool new_costly_string(Vm *vm, Text text, uint64_t work, Value *result);

// What new_string() takes from the heap.
uint64_t string_room(Text text);

bool strings_join(Vm *vm, const String *a, const String *b, Value *result);

// For the heap checker: the rule of this module that the string breaks, or NULL.
const char *string_broken_invariant(const Program *program, const String *string);

// The characters from `from` up to `to`, which are in range.
Text string_part(const String *string, uint32_t from, uint32_t to);

ALWAYS_INLINE bool string_character(Vm *vm, const String *string, uint32_t index, Value *result)
{
    if (UNLIKELY(!string_is_ascii(string)))
        return new_string(vm, string_part(string, index, index + 1), result);
    value_write(result, string_value(vm->program.characters[(uint8_t)string->bytes[index]]));
    return true;
}
