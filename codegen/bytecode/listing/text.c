// The listing. Its left half is the code; the right half says where each step came from.
//
//   .func fib(n)                            @1:1-4:2
//   B0:
//           // 2 | if n < 2 { return n; }
//       0 * load n                          @2:10 2:8-2:13
//       1   const 2
#include <string.h>

#include "codegen/bytecode/listing.h"
#include "codegen/bytecode/spelling.h"

enum { PLACE_COLUMN = 40, REMARK_COLUMN = 72, LONGEST_QUOTE = 80 };

typedef struct {
    FILE *out;
    const Bytecode *bytecode;
    const Remarks *remarks;
    Buffer line, remark;
    const char *file_name; // of the last `.source`
    uint32_t quoted_line;
} Lister;

static void end_line(Lister *lister)
{
    print_line(lister->out, &lister->line);
}

static void add_named(Lister *lister, const char *before, const char *name)
{
    buffer_add_string(&lister->line, before);
    name_write(&lister->line, name);
}

static void add_range(Buffer *line, const char *before, Range range)
{
    buffer_format(line, "%s%u:%u-%u:%u", before, range.start.line, range.start.column,
                  range.end.line, range.end.column);
}

static void add_scope(Buffer *line, uint32_t scope)
{
    if (scope != 0)
        buffer_format(line, " scope %u", scope);
}

static void name_source(Lister *lister, Range range)
{
    const char *name = range_file_name(lister->bytecode->sources, range);
    if (lister->file_name && strcmp(name, lister->file_name) == 0)
        return;
    lister->file_name = name;
    add_named(lister, ".source ", name);
    end_line(lister);
}

static bool is_usual_method_name(const char *function, const char *class, const char *method)
{
    size_t length = strlen(class);
    return strncmp(function, class, length) == 0 && function[length] == '.' &&
           strcmp(function + length + 1, method) == 0;
}

static void list_class(Lister *lister, const Class *class)
{
    const Bytecode *bytecode = lister->bytecode;
    add_named(lister, class->is_interface ? "\n.interface " : "\n.class ", class->name);
    for (uint32_t i = 0; i < class->bases.count; i++)
        add_named(lister, i ? ", " : " : ", bytecode->classes.items[class->bases.items[i]].name);
    for (uint32_t i = 0; i < class->own_fields.count; i++)
        add_named(lister, "\n    .field ", class->own_fields.items[i].name);
    for (uint32_t i = 0; i < class->own_methods.count; i++) {
        const Member *method = &class->own_methods.items[i];
        const char *function = bytecode->functions.items[method->function]->name;
        add_named(lister, "\n    .method ", method->name);
        if (!is_usual_method_name(function, class->name, method->name))
            add_named(lister, " ", function);
    }
    for (uint32_t i = 0; i < class->own_signatures.count; i++) {
        add_named(lister, "\n    .signature ", class->own_signatures.items[i].name);
        buffer_format(&lister->line, " %u", class->own_signatures.items[i].parameter_count);
    }
    end_line(lister);
}

static void add_slot_name(Lister *lister, const Slot *slot)
{
    add_named(lister, slot->is_boxed ? "&" : "", slot->name);
}

static void add_attributes(Lister *lister, const Code *code)
{
    Buffer *line = &lister->line;
    buffer_add_string(line, code->is_generator ? " generator" : "");
    buffer_add_string(line, code->kind == CODE_METHOD ? " method" : "");
    buffer_add_string(line, code->kind == CODE_CLOSURE ? " closure" : "");
    if (code->class_index != NO_INDEX)
        add_named(lister, " of ", lister->bytecode->classes.items[code->class_index].name);
    const char *bare_name = code->bare_name ? code->bare_name : "";
    if (!text_equals(text_of(bare_name), usual_bare_name(code->name)))
        add_named(lister, " as ", bare_name);
}

static void list_header(Lister *lister, const Code *code)
{
    name_source(lister, code->range);
    end_line(lister);
    add_named(lister, ".func ", code->name);
    buffer_add_string(&lister->line, "(");
    for (uint32_t i = 0; i < code->parameter_count; i++) {
        buffer_add_string(&lister->line, i ? ", " : "");
        add_slot_name(lister, &code->slots.items[i]);
    }
    buffer_add_string(&lister->line, ")");
    add_attributes(lister, code);
    pad_line(&lister->line, PLACE_COLUMN);
    add_range(&lister->line, "@", code->range);
    end_line(lister);
}

static void list_declarations(Lister *lister, const Code *code)
{
    static const char *const directives[] = {
        [SLOT_VARIABLE] = "    .var ", [SLOT_TEMPORARY] = "    .temp ", [SLOT_LOOP] = "    .loop "};
    for (uint32_t i = 0; i < code->captures.count; i++) {
        add_named(lister, "    .capture ", code->captures.items[i]);
        end_line(lister);
    }
    for (uint32_t i = 1; i < code->scope_parents.count; i++)
        fprintf(lister->out, "    .scope %u in %u\n", i, code->scope_parents.items[i]);
    for (uint32_t i = code->parameter_count; i < code->slots.count; i++) {
        const Slot *slot = &code->slots.items[i];
        buffer_add_string(&lister->line, directives[slot->kind]);
        add_slot_name(lister, slot);
        add_scope(&lister->line, slot->scope);
        end_line(lister);
        i += slot->kind == SLOT_LOOP;
    }
}

static void add_shortened(Buffer *line, Text text)
{
    size_t end = 0;
    for (int i = 0; i < LONGEST_QUOTE && end < text.length; i++)
        utf8_read(text, &end);
    buffer_add_visible(line, text_slice(text, 0, end));
    buffer_add_string(line, end < text.length ? "..." : "");
}

static void quote_source(Lister *lister, const Code *code, uint32_t site_index)
{
    if (code->quotes.count > 0) {
        if (code->quotes.items[site_index])
            fprintf(lister->out, "        // %s\n", code->quotes.items[site_index]);
        return;
    }
    const Site *site = &code->sites.items[site_index];
    const Sources *sources = lister->bytecode->sources;
    if (site->at.line == lister->quoted_line || site->range.file >= sources->count)
        return;
    lister->quoted_line = site->at.line;
    Text text = text_trim(source_line(sources->items[site->range.file], site->at.line));
    if (text.length > 0) {
        buffer_format(&lister->line, "        // %u | ", site->at.line);
        add_shortened(&lister->line, text);
        end_line(lister);
    }
}

static void add_place(Buffer *line, const Site *site)
{
    pad_line(line, PLACE_COLUMN);
    buffer_format(line, "@%u:%u", site->at.line, site->at.column);
    if (!range_equals(site->range, usual_range(site->range.file, site->at)))
        add_range(line, " ", site->range);
    add_scope(line, site->scope);
}

static void add_remark(Lister *lister, uint32_t function, uint32_t offset)
{
    buffer_clear(&lister->remark);
    lister->remarks->write(lister->remarks->context, &lister->remark, function, offset);
    if (lister->remark.length > 0) {
        pad_line(&lister->line, REMARK_COLUMN);
        buffer_format(&lister->line, "// %s", buffer_string(&lister->remark));
    }
}

static void list_cases(Lister *lister, const Code *code, const SwitchTable *table)
{
    for (uint32_t i = 0; i < table->cases.count; i++) {
        const SwitchCase *entry = &table->cases.items[i];
        buffer_add_string(&lister->line, "          case ");
        constant_write(&lister->line, lister->bytecode->constants.items[entry->constant]);
        add_named(lister, " -> ", code_block_name(code, entry->target));
        end_line(lister);
    }
    add_named(lister, "          default -> ", code_block_name(code, table->default_target));
    end_line(lister);
}

static void list_instruction(Lister *lister, uint32_t function, uint32_t offset)
{
    const Code *code = lister->bytecode->functions.items[function];
    const Instruction *instruction = &code->instructions.items[offset];
    const Site *site = &code->sites.items[instruction->site];
    if (code_starts_block(code, offset)) {
        add_named(lister, "", code_block_name(code, offset));
        buffer_add_string(&lister->line, ":");
        end_line(lister);
    }
    if (code_starts_site(code, offset)) {
        name_source(lister, site->range);
        quote_source(lister, code, instruction->site);
    }
    buffer_format(&lister->line, "%5u %c ", offset, instruction->starts_step ? '*' : ' ');
    instruction_write(&lister->line, lister->bytecode, code, offset);
    if (code_starts_site(code, offset))
        add_place(&lister->line, site);
    if (lister->remarks)
        add_remark(lister, function, offset);
    end_line(lister);
    if (instruction->opcode == BC_SWITCH)
        list_cases(lister, code, &code->tables.items[instruction->a]);
}

void listing_print(FILE *out, const Bytecode *bytecode, const Remarks *remarks)
{
    Lister lister = {.out = out, .bytecode = bytecode, .remarks = remarks};
    fprintf(out, ".version %u\n", bytecode_version(bytecode));
    name_source(&lister, bytecode->functions.items[0]->range);
    for (uint32_t i = 0; i < bytecode->globals.count; i++) {
        add_named(&lister, ".global ", bytecode->globals.items[i]);
        end_line(&lister);
    }
    for (uint32_t i = 0; i < bytecode->classes.count; i++)
        list_class(&lister, &bytecode->classes.items[i]);
    for (uint32_t function = 0; function < bytecode->functions.count; function++) {
        const Code *code = bytecode->functions.items[function];
        lister.quoted_line = 0;
        list_header(&lister, code);
        list_declarations(&lister, code);
        for (uint32_t offset = 0; offset < code->instructions.count; offset++)
            list_instruction(&lister, function, offset);
    }
    buffer_free(&lister.line);
    buffer_free(&lister.remark);
}
