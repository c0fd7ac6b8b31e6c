// Classes as text:
//
//   class Square : Shape
//     C3 order: Square, Shape
//     fields
//        0  name      from Shape
//     dispatch table
//        0  area      Square.area       overrides Shape.area
#include "codegen/bytecode/listing/classes.h"
#include "codegen/bytecode/spelling.h"
#include "tools/draw/classes.h"

enum { SECOND_COLUMN = 24, THIRD_COLUMN = 48 };

static void add_classes(Buffer *line, const Bytecode *bytecode, const char *before,
                        const Indexes *classes)
{
    for (uint32_t i = 0; i < classes->count; i++) {
        buffer_add_string(line, i ? ", " : before);
        name_write(line, bytecode->classes.items[classes->items[i]].name);
    }
}

static void start_row(Buffer *line, uint32_t index, const Member *member)
{
    buffer_format(line, "  %4u  ", index);
    name_write(line, member->name);
}

static void print_fields(FILE *out, Buffer *line, const Bytecode *bytecode, uint32_t index)
{
    const Members *fields = &bytecode->classes.items[index].fields;
    fputs(fields->count ? "  fields\n" : "  no fields\n", out);
    for (uint32_t offset = 0; offset < fields->count; offset++) {
        const Member *field = &fields->items[offset];
        start_row(line, offset, field);
        if (field->owner != index) {
            pad_line(line, SECOND_COLUMN);
            buffer_add_string(line, "from ");
            name_write(line, bytecode->classes.items[field->owner].name);
        }
        print_line(out, line);
    }
}

static void print_methods(FILE *out, Buffer *line, const Bytecode *bytecode, uint32_t index)
{
    Arena scratch = {0};
    const Class *class = &bytecode->classes.items[index];
    const Names *overridden = find_overridden(&scratch, bytecode, class);
    fputs(class->methods.count ? "  dispatch table\n" : "  no methods\n", out);
    for (uint32_t entry = 0; entry < class->methods.count; entry++) {
        const Member *method = &class->methods.items[entry];
        bool is_inherited = method->owner != index;
        start_row(line, entry, method);
        pad_line(line, SECOND_COLUMN);
        name_write(line, method_function_name(bytecode, method));
        if (is_inherited || overridden[entry].count > 0)
            pad_line(line, THIRD_COLUMN);
        buffer_add_string(line, is_inherited ? "inherited" : "");
        const char *before = is_inherited ? "; overrides " : "overrides ";
        for (uint32_t i = 0; i < overridden[entry].count; i++) {
            buffer_add_string(line, i ? ", " : before);
            name_write(line, overridden[entry].items[i]);
        }
        print_line(out, line);
    }
    arena_free(&scratch);
}

void classes_print(FILE *out, const Bytecode *bytecode)
{
    Buffer line = {0};
    if (bytecode->classes.count == 0)
        fputs("no classes\n", out);
    for (uint32_t index = 0; index < bytecode->classes.count; index++) {
        const Class *class = &bytecode->classes.items[index];
        buffer_add_string(&line, index ? "\nclass " : "class ");
        name_write(&line, class->name);
        add_classes(&line, bytecode, " : ", &class->bases);
        add_classes(&line, bytecode, "\n  C3 order: ", &class->order);
        print_line(out, &line);
        print_fields(out, &line, bytecode, index);
        print_methods(out, &line, bytecode, index);
    }
    buffer_free(&line);
}
