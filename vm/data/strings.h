// Strings are immutable UTF-8. Comparing their bytes compares their code points, and printing them
// needs no conversion. The empty string and those of one ASCII character are never allocated.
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

ALWAYS_INLINE bool strings_equal(const String *a, const String *b)
{
    return a == b || (a->size == b->size && a->bytes[0] == b->bytes[0] &&
                      memcmp(a->bytes, b->bytes, a->size) == 0);
}

// The texts must be valid UTF-8.
String *permanent_string(Arena *arena, Text text);
bool new_string(Vm *vm, Text text, Value *result);

// What new_string() takes from the heap.
uint64_t string_room(Text text);

bool strings_join(Vm *vm, const String *a, const String *b, Value *result);

// The characters from `from` up to `to`, which are in range.
Text string_part(const String *string, uint32_t from, uint32_t to);

ALWAYS_INLINE bool string_character(Vm *vm, const String *string, uint32_t index, Value *result)
{
    if (UNLIKELY(!string_is_ascii(string)))
        return new_string(vm, string_part(string, index, index + 1), result);
    value_write(result, string_value(vm->program.characters[(uint8_t)string->bytes[index]]));
    return true;
}
