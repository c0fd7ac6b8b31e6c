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

static void print_kept_tables(FILE *out, Buffer *line, const Bytecode *bytecode, const Class *class)
{
    Arena scratch = {0};
    KeptTables kept = find_kept_tables(&scratch, bytecode, class);
    for (uint32_t i = 0; i < kept.sharing.count; i++) {
        buffer_add_string(line, i ? ", " : "  the same table serves for ");
        name_write(line, kept.sharing.items[i]);
    }
    if (kept.sharing.count > 0)
        print_line(out, line);
    for (uint32_t i = 0; i < kept.others.count; i++) {
        const KeptTable *table = &kept.others.items[i];
        buffer_add_string(line, "  table for ");
        name_write(line, table->type->name);
        buffer_format(line, ", which needs slot %u for ", table->other_slot);
        name_write(line, class_slots(table->type)->items[table->other_slot].name);
        buffer_add_string(line, ", not ");
        name_write(line, class->methods.items[table->other_slot].name);
        print_line(out, line);
        for (uint32_t slot = 0; slot < table->entries.count; slot++) {
            const Member *method = &class->methods.items[table->entries.items[slot]];
            start_row(line, slot, method);
            pad_line(line, SECOND_COLUMN);
            name_write(line, method_function_name(bytecode, method));
            print_line(out, line);
        }
    }
    arena_free(&scratch);
}

static void print_statics(FILE *out, Buffer *line, const char *keyword, Names names)
{
    for (uint32_t i = 0; i < names.count; i++) {
        buffer_format(line, "  static %s ", keyword);
        name_write(line, names.items[i]);
        print_line(out, line);
    }
}

static void print_signatures(FILE *out, Buffer *line, const Bytecode *bytecode, uint32_t index)
{
    const Members *signatures = &bytecode->classes.items[index].signatures;
    fputs(signatures->count ? "  slots\n" : "  no methods\n", out);
    for (uint32_t slot = 0; slot < signatures->count; slot++) {
        const Member *signature = &signatures->items[slot];
        start_row(line, slot, signature);
        pad_line(line, SECOND_COLUMN);
        buffer_format(line, "%u parameter%s", signature->parameter_count,
                      signature->parameter_count == 1 ? "" : "s");
        if (signature->owner != index) {
            pad_line(line, THIRD_COLUMN);
            buffer_add_string(line, "from ");
            name_write(line, bytecode->classes.items[signature->owner].name);
        }
        print_line(out, line);
    }
}

void classes_print(FILE *out, const Bytecode *bytecode)
{
    Arena scratch = {0};
    const Statics *statics = find_statics(&scratch, bytecode);
    bool is_typed = has_types(bytecode);
    Buffer line = {0};
    if (bytecode->classes.count == 0)
        fputs("no classes\n", out);
    for (uint32_t index = 0; index < bytecode->classes.count; index++) {
        const Class *class = &bytecode->classes.items[index];
        buffer_format(&line, "%s%s ", index ? "\n" : "", class_noun(class));
        name_write(&line, class->name);
        add_classes(&line, bytecode, " : ", &class->bases);
        if (class->is_interface) {
            print_line(out, &line);
            print_signatures(out, &line, bytecode, index);
            continue;
        }
        add_classes(&line, bytecode, "\n  C3 order: ", &class->order);
        print_line(out, &line);
        print_fields(out, &line, bytecode, index);
        print_methods(out, &line, bytecode, index);
        if (is_typed)
            print_kept_tables(out, &line, bytecode, class);
        print_statics(out, &line, "var", statics[index].variables);
        print_statics(out, &line, "func", statics[index].functions);
    }
    arena_free(&scratch);
    buffer_free(&line);
}
