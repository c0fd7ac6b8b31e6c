#include "vm/data/printer.h"

#include <stdlib.h>

#include "lang/numbers.h"
#include "vm/data/collections.h"

enum { DEEPEST_NESTING = 1000 };

// A list or map whose opening bracket is printed.
typedef struct {
    Object *container;
    uint32_t cursor;
    bool needs_comma;
} Level;

typedef struct {
    uint32_t depth;
    Level levels[DEEPEST_NESTING];
} Nesting;

// The text may be as large as the heap, so running out of memory is an ordinary outcome here.
static bool make_room(Buffer *out, size_t added)
{
    size_t needed = out->length + added + 1;
    if (needed <= out->capacity)
        return true;
    size_t capacity = needed + needed / 2 + 64;
    char *bytes = realloc(out->bytes, capacity);
    if (bytes)
        *out = (Buffer){bytes, out->length, capacity};
    return bytes != NULL;
}

void print_text(Printer *printer, Text text)
{
    if (printer->is_cut)
        return;
    uint64_t room = printer->limit - printer->out->length;
    if (text.length > room) {
        printer->is_cut = true;
        text.length = room;
        while (text.length > 0 && ((uint8_t)text.bytes[text.length] & 0xC0) == 0x80)
            text.length--;
    }
    if (make_room(printer->out, text.length))
        buffer_add(printer->out, text);
    else
        printer->is_cut = printer->is_exhausted = true;
}

static void print(Printer *printer, const char *string)
{
    print_text(printer, (Text){string, strlen(string)});
}

Text int_text(int64_t integer, char digits[INT_DIGITS])
{
    char *end = digits + INT_DIGITS, *start = end;
    uint64_t rest = integer < 0 ? 0 - (uint64_t)integer : (uint64_t)integer;
    do
        *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    if (integer < 0)
        *--start = '-';
    return (Text){start, (size_t)(end - start)};
}

static void add_work(Printer *printer, uint64_t units)
{
    if (printer->is_cut)
        return;
    printer->work += units;
    printer->is_cut = printer->work_limit > 0 && printer->work > printer->work_limit;
}

static void print_int(Printer *printer, int64_t integer)
{
    char digits[INT_DIGITS];
    print_text(printer, int_text(integer, digits));
}

static void print_float(Printer *printer, double real)
{
    add_work(printer,
             WORK_PER_FLOAT + (uint64_t)WORK_PER_SEARCHED_FLOAT * float_write_searches(real));
    if (printer->is_cut)
        return;
    Buffer text = {0};
    float_write(&text, real);
    print_text(printer, buffer_text(&text));
    buffer_free(&text);
}

static const char *escape(char byte)
{
    switch (byte) {
    case '\n': return "\\n";
    case '\t': return "\\t";
    case '\r': return "\\r";
    case '\\': return "\\\\";
    case '"': return "\\\"";
    default: return NULL;
    }
}

static void print_quoted(Printer *printer, Text text)
{
    print(printer, "\"");
    size_t start = 0, end = text.length < printer->limit ? text.length : printer->limit;
    for (size_t i = 0; i < end && !printer->is_cut; i++) {
        if (!escape(text.bytes[i]))
            continue;
        print_text(printer, text_slice(text, start, i));
        print(printer, escape(text.bytes[i]));
        start = i + 1;
    }
    print_text(printer, text_slice(text, start, text.length));
    print(printer, "\"");
}

static void print_range(Printer *printer, const IntRange *range)
{
    print(printer, "range(");
    print_int(printer, range->from);
    print(printer, ", ");
    print_int(printer, range->to);
    print(printer, ", ");
    print_int(printer, range->step);
    print(printer, ")");
}

// NULL for a value without one.
static const char *own_name(Value value)
{
    switch (value.tag) {
    case TAG_FUNCTION: return value.as.routine->code->bare_name;
    case TAG_CLOSURE: return value.as.closure->routine->code->bare_name;
    case TAG_GENERATOR: return value.as.generator->routine->code->bare_name;
    case TAG_BUILTIN: return builtin_signature((Builtin)value.as.integer)->name;
    default: return NULL;
    }
}

static void print_opaque(Printer *printer, Value value)
{
    print(printer, "<");
    print(printer, value_type_name(value));
    if (own_name(value)) {
        print(printer, " ");
        print(printer, own_name(value));
    }
    print(printer, ">");
}

static void print_leaf(Printer *printer, Value value, bool is_quoted)
{
    switch (value.tag) {
    case TAG_NIL:
    case TAG_DONE: print(printer, value_type_name(value)); break;
    case TAG_BOOL: print(printer, value.as.integer ? "true" : "false"); break;
    case TAG_INT: print_int(printer, value.as.integer); break;
    case TAG_FLOAT: print_float(printer, value.as.real); break;
    case TAG_RANGE: print_range(printer, value.as.range); break;
    case TAG_STRING:
        (is_quoted ? print_quoted : print_text)(printer, string_text(value.as.string));
        break;
    default: print_opaque(printer, value); break;
    }
}

static void begin_value(Printer *printer, Nesting *nesting, Value value, bool is_quoted)
{
    add_work(printer, WORK_PER_PRINTED_VALUE);
    if (is_object(value) && object_is_freed(value.as.object)) {
        print(printer, "<freed>"); // only a stepper or a report looks at it
    } else if (value.tag != TAG_LIST && value.tag != TAG_MAP) {
        print_leaf(printer, value, is_quoted);
    } else if (value.as.object->is_being_printed || nesting->depth == DEEPEST_NESTING) {
        print(printer, value.tag == TAG_LIST ? "[...]" : "{...}");
    } else {
        print(printer, value.tag == TAG_LIST ? "[" : "{");
        value.as.object->is_being_printed = true;
        nesting->levels[nesting->depth++] = (Level){.container = value.as.object};
    }
}

// `key` stays as it is in a list.
static bool next_element(Level *level, Value *key, Value *element)
{
    if (level->container->tag == TAG_LIST) {
        const List *list = (List *)level->container;
        if (level->cursor == list->length)
            return false;
        *element = list->items->values[level->cursor++];
        return true;
    }
    const Entry *entry = map_next_entry((Map *)level->container, &level->cursor);
    if (!entry)
        return false;
    *key = entry_key(entry);
    *element = entry_value(entry);
    return true;
}

static void continue_container(Printer *printer, Nesting *nesting)
{
    Level *level = &nesting->levels[nesting->depth - 1];
    Value key = NIL_VALUE, element = NIL_VALUE;
    if (printer->is_cut || !next_element(level, &key, &element)) {
        print(printer, level->container->tag == TAG_LIST ? "]" : "}");
        level->container->is_being_printed = false;
        nesting->depth--;
        return;
    }
    if (level->needs_comma)
        print(printer, ", ");
    level->needs_comma = true;
    if (key.tag != TAG_NIL) {
        print_leaf(printer, key, true);
        print(printer, ": ");
    }
    begin_value(printer, nesting, element, true);
}

void print_value(Printer *printer, Value value, bool is_quoted)
{
    Nesting nesting;
    nesting.depth = 0;
    begin_value(printer, &nesting, value, is_quoted);
    while (nesting.depth > 0)
        continue_container(printer, &nesting);
}

void value_describe(Buffer *buffer, const Vm *vm, Value value, size_t limit)
{
    (void)vm;
    Buffer text = {0};
    Printer printer = {.out = &text, .limit = limit};
    print_value(&printer, value, true);
    if (printer.is_exhausted)
        out_of_memory();
    buffer_add_visible(buffer, buffer_text(&text));
    if (printer.is_cut)
        buffer_add_string(buffer, "…");
    buffer_free(&text);
}
