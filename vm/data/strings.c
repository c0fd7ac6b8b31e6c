#include "vm/data/strings.h"

// The heap checker runs at almost every allocation, so it does not read longer strings through.
enum { LONGEST_CHECKED = 256 };

static bool starts_character(char byte)
{
    return ((uint8_t)byte & 0xC0) != 0x80;
}

static uint64_t count_characters(Text text)
{
    uint64_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += starts_character(text.bytes[i]);
    return count;
}

// Sets everything but the header and the bytes, which are there already.
static void finish_string(String *string, uint32_t size, uint32_t length)
{
    string->size = size;
    string->length = length;
    string->hash = 0;
    string->bytes[size] = '\0';
    if (size == length)
        return;
    uint32_t *offsets = (uint32_t *)((char *)string + string_offsets_start(size));
    for (uint32_t offset = 0, index = 0; offset <= size; offset++)
        if (starts_character(string->bytes[offset]) && index++ % STRING_STRIDE == 0)
            *offsets++ = offset;
}

static uint32_t skip_characters(const String *string, uint32_t offset, uint32_t count)
{
    while (count > 0)
        count -= starts_character(string->bytes[++offset]);
    return offset;
}

static uint32_t character_offset(const String *string, uint32_t index)
{
    const char *table = (const char *)string + string_offsets_start(string->size);
    return skip_characters(string, ((const uint32_t *)table)[index / STRING_STRIDE],
                           index % STRING_STRIDE);
}

Text string_part(const String *string, uint32_t from, uint32_t to)
{
    if (string_is_ascii(string))
        return (Text){string->bytes + from, to - from};
    uint32_t start = character_offset(string, from);
    uint32_t end = to - from < STRING_STRIDE ? skip_characters(string, start, to - from)
                                             : character_offset(string, to);
    return (Text){string->bytes + start, end - start};
}

static String *string_in_arena(Arena *arena, Text text)
{
    uint64_t length = count_characters(text);
    String *string = arena_allocate(arena, 1, string_object_size(text.length, length));
    string->header = (Object){.tag = TAG_STRING, .colour = PERMANENT};
    if (text.length)
        memcpy(string->bytes, text.bytes, text.length);
    finish_string(string, (uint32_t)text.length, (uint32_t)length);
    return string;
}

void make_unique_strings(Program *program, Arena *arena)
{
    program->empty_string = string_in_arena(arena, text_of(""));
    for (int code = 0; code < ASCII_COUNT; code++)
        program->characters[code] = string_in_arena(arena, (Text){&(char){(char)code}, 1});
}

String *permanent_string(const Program *program, Arena *arena, Text text)
{
    String *unique = unique_string(program, text);
    return unique ? unique : string_in_arena(arena, text);
}

const char *string_broken_invariant(const Program *program, const String *string)
{
    const String *unique = unique_string(program, string_text(string));
    if (unique && unique != string)
        return "a string of at most one ASCII character exists twice";
    if (string->bytes[string->size] != '\0')
        return "a string does not end with a NUL";
    if (string->size > LONGEST_CHECKED)
        return NULL;
    if (string->length != count_characters(string_text(string)))
        return "a string's length is not the number of its characters";
    return string->hash && string->hash != string_hash(string) ? "a string keeps a wrong hash"
                                                               : NULL;
}

uint64_t string_room(Text text)
{
    return text.length <= 1 ? 0 : string_object_size(text.length, count_characters(text));
}

static bool build_string(Vm *vm, Text first, Text second, uint64_t length, Value *result)
{
    uint64_t size = first.length + second.length;
    uint64_t room = string_object_size(size, length);
    if (!heap_reserve(&vm->heap, room) || !charge_work(vm, size))
        return false;
    String *string = heap_allocate(&vm->heap, TAG_STRING, room);
    if (!string)
        return false;
    memcpy(string->bytes, first.bytes, first.length);
    if (second.length)
        memcpy(string->bytes + first.length, second.bytes, second.length);
    finish_string(string, (uint32_t)size, (uint32_t)length);
    value_write(result, string_value(string));
    return true;
}

bool new_string(Vm *vm, Text text, Value *result)
{
    String *unique = unique_string(&vm->program, text);
    if (!unique)
        return build_string(vm, text, (Text){0}, count_characters(text), result);
    value_write(result, string_value(unique));
    return true;
}

bool new_costly_string(Vm *vm, Text text, uint64_t work, Value *result)
{
    return (text.length <= 1 || heap_reserve(&vm->heap, string_room(text))) &&
           charge_work(vm, work) && new_string(vm, text, result);
}

bool strings_join(Vm *vm, const String *a, const String *b, Value *result)
{
    if (a->size + (uint64_t)b->size <= 1)
        return new_string(vm, string_text(a->size ? a : b), result);
    return build_string(vm, string_text(a), string_text(b), (uint64_t)a->length + b->length,
                        result);
}
