// The end of a function, where its labels become offsets and its instructions get their sites.
#include "codegen/bytecode/assemble/assembler.h"

void begin_body(Assembler *assembler, uint32_t function)
{
    assembler->body =
        (Body){.index = function, .code = assembler->bytecode->functions.items[function]};
}

void end_cases(Assembler *assembler)
{
    Body *body = &assembler->body;
    if (body->lacks_default) {
        Diagnostic *error = report_error(assembler->diagnostics, VECTOR_LAST(&body->places),
                                         "the `switch` has no default");
        add_hint(assembler->diagnostics, error, "end its cases with `default -> LABEL`");
    }
    body->lacks_default = false;
}

static const char *name_for_entry(Assembler *assembler)
{
    const char *name = "start";
    for (uint32_t n = 2; table_get(&assembler->body.labels.numbers, text_of(name)) != NO_INDEX; n++)
        name = arena_format(assembler->arena, "start#%u", n);
    return name;
}

// A line that is added to a listing must not end the lives of the variables around it. So it takes
// the scope of the next placed step of its block, or else that of the step before.
static void infer_scopes(Body *body)
{
    Written *written = body->written.items;
    for (uint32_t i = 1; i < body->written.count; i++)
        if (!written[i].has_place)
            written[i].site.scope = written[i - 1].site.scope;
    const Written *placed = NULL;
    for (uint32_t i = body->written.count; i-- > 0;) {
        if (written[i].has_place)
            placed = &written[i];
        else if (placed)
            written[i].site.scope = placed->site.scope;
        if (written[i].label)
            placed = NULL;
    }
}

// A step without a position is placed at its own line.
static void add_site(Assembler *assembler, uint32_t offset)
{
    Code *code = assembler->body.code;
    const Written *written = &assembler->body.written.items[offset];
    if (written->label || offset == 0)
        VECTOR_PUSH(assembler->arena, &code->block_names,
                    written->label ? written->label : name_for_entry(assembler));
    Site site = written->site;
    if (!written->has_place) {
        site.range = assembler->body.places.items[offset];
        site.at = site.range.start;
    }
    site.block = code->block_names.count - 1;
    VECTOR_PUSH(assembler->arena, &code->sites, site);
    VECTOR_PUSH(assembler->arena, &code->quotes, written->quote);
}

static void add_sites(Assembler *assembler)
{
    Code *code = assembler->body.code;
    bool has_marks = false;
    for (uint32_t offset = 0; offset < code->instructions.count; offset++)
        has_marks |= code->instructions.items[offset].starts_step;
    for (uint32_t offset = 0; offset < code->instructions.count; offset++) {
        Instruction *instruction = &code->instructions.items[offset];
        const Written *written = &assembler->body.written.items[offset];
        instruction->starts_step |= !has_marks;
        if (offset == 0 || instruction->starts_step || written->label || written->has_place)
            add_site(assembler, offset);
        instruction->site = code->sites.count - 1;
    }
}

static void resolve_labels(Assembler *assembler)
{
    Body *body = &assembler->body;
    uint32_t *offsets = ARENA_ARRAY(assembler->arena, uint32_t, body->labels.list.count);
    for (uint32_t i = 0; i < body->labels.list.count; i++) {
        const Symbol *label = &body->labels.list.items[i];
        offsets[i] = label->value;
        if (label->value == body->code->instructions.count)
            report_error(assembler->diagnostics, label->word.range,
                         "no instruction follows the label `%s`", label->word.name);
    }
    if (assembler->diagnostics->error_count == 0)
        code_translate_targets(body->code, offsets);
}

void end_body(Assembler *assembler)
{
    Body *body = &assembler->body;
    end_cases(assembler);
    report_undefined(assembler->diagnostics, &body->slots, "variable or loop",
                     "store to it somewhere in this function, or declare it with `.var`");
    report_undefined(assembler->diagnostics, &body->labels, "label",
                     "a label is a name and a `:` before an instruction of the same function");
    resolve_labels(assembler);
    infer_scopes(body);
    add_sites(assembler);
    assembler->places[body->index] = body->places.items;
}
