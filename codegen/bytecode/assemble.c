// The assembler reads a listing twice, a line at a time. The first pass only numbers the functions
// and classes, so that the second can refer to those that come later.
//
//   line = directive | { LABEL ":" } [ [ OFFSET ] [ "*" ] instruction [ "@" place ] ]
#include "codegen/bytecode/assemble.h"

#include <ctype.h>

#include "base/encoding.h"
#include "codegen/bytecode/assemble/assembler.h"
#include "codegen/bytecode/spelling.h"
#include "codegen/bytecode/verify.h"

static void predefine(Assembler *assembler, Symbols *symbols, const char *name)
{
    symbol_define(&assembler->line, symbols, (Word){.name = name}, "");
}

// Gives whether the name is new. A second definition gets its message in the second pass.
static bool announce(Assembler *assembler, Symbols *symbols, Word word)
{
    uint32_t count = symbols->list.count;
    symbol_define(&assembler->line, symbols, word, "");
    return symbols->list.count > count;
}

static void add_function(Assembler *assembler, const char *name, CodeKind kind)
{
    Arena *arena = assembler->arena;
    Text bare_name = usual_bare_name(name);
    Code *code = ARENA_NEW(arena, Code);
    *code = (Code){
        .name = name, .kind = kind, .class_index = NO_INDEX, .range = {.file = assembler->source}};
    if (bare_name.length > 0)
        code->bare_name = arena_copy(arena, bare_name.bytes, bare_name.length);
    VECTOR_PUSH(arena, &code->scope_parents, 0);
    VECTOR_PUSH(arena, &assembler->bytecode->functions, code);
}

static void announce_line(Assembler *assembler)
{
    Line *line = &assembler->line;
    Word word;
    if (accept_keyword(line, ".func")) {
        if (accept_word(line, &word) && announce(assembler, &assembler->functions, word))
            add_function(assembler, word.name, CODE_FUNCTION);
    } else if (accept_keyword(line, ".class") || accept_keyword(line, ".interface")) {
        if (accept_word(line, &word) && announce(assembler, &assembler->classes, word))
            VECTOR_PUSH(assembler->arena, &assembler->bytecode->classes,
                        (Class){.name = word.name, .range = word.range});
    }
}

// The listing quotes its source in comments such as `// 12 | x := 1;`. We keep those.
static void keep_quote(Assembler *assembler)
{
    Line line = assembler->line;
    uint32_t number;
    line.diagnostics = NULL;
    if (!accept_symbol(&line, "//"))
        return;
    Text quote = text_trim(line.rest);
    if (accept_number(&line, &number) && accept_symbol(&line, "|")) {
        Buffer visible = {0};
        buffer_add_visible(&visible, quote);
        assembler->body.coming.quote = buffer_finish(&visible, assembler->arena).bytes;
    }
}

static void define_label(Assembler *assembler, Word word)
{
    Body *body = &assembler->body;
    end_cases(assembler);
    uint32_t number = symbol_define(&assembler->line, &body->labels, word, "label");
    if (assembler->line.has_failed)
        return;
    body->labels.list.items[number].value = body->code->instructions.count;
    if (!body->coming.label)
        body->coming.label = word.name;
}

static void read_statement(Assembler *assembler)
{
    Line *line = &assembler->line;
    Word word;
    bool has_word;
    while ((has_word = accept_word(line, &word)) && accept_symbol(line, ":"))
        define_label(assembler, word);
    if (has_word && isdigit((unsigned char)word.name[0]))
        has_word = false; // an offset, which is only there for the reader
    else if (!has_word && line_is_over(line))
        return;

    bool starts_step = !has_word && accept_symbol(line, "*");
    if (!has_word)
        word = take_word(line, "an instruction");
    if (!line->has_failed)
        read_instruction(assembler, word, starts_step);
}

static void assemble_line(Assembler *assembler)
{
    Line *line = &assembler->line;
    if (line_is_over(line))
        keep_quote(assembler);
    else if (text_starts_with(line->rest, "."))
        read_directive(assembler, take_word(line, "a directive"));
    else
        read_statement(assembler);
    if (!line_is_over(line))
        line_expected(line, "the end of the line");
}

static void read_lines(Assembler *assembler, Text text, void (*read_line)(Assembler *))
{
    Text line;
    for (uint32_t number = 1;
         !has_enough_errors(assembler->diagnostics) && text_take_line(&text, &line); number++) {
        line_start(&assembler->line, line, number);
        read_line(assembler);
    }
}

static void first_pass(Assembler *assembler, Text text)
{
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++)
        predefine(assembler, &assembler->mnemonics, opcode_info(opcode)->mnemonic);
    assembler->mnemonics.advice =
        "write the same in Ite, and `ite bytecode FILE.ite` shows its instructions";
    for (Builtin builtin = 0; builtin < BUILTIN_COUNT; builtin++)
        predefine(assembler, &assembler->builtins, builtin_signature(builtin)->name);
    assembler->functions.advice = "define it with `.func`; a built-in is called by `call_builtin`";
    // The top level is function 0 whether or not a `.func` defines it.
    symbol_mention(assembler->arena, &assembler->functions, (Word){.name = TOP_NAME});
    add_function(assembler, TOP_NAME, CODE_TOP);
    read_lines(assembler, text, announce_line);
}

static void second_pass(Assembler *assembler, Text text)
{
    assembler->line.diagnostics = assembler->diagnostics;
    assembler->places = ARENA_ARRAY(assembler->arena, Range *, assembler->functions.list.count);
    begin_body(assembler, 0);
    read_lines(assembler, text, assemble_line);
    end_body(assembler);
    report_undefined(assembler->diagnostics, &assembler->globals, "global",
                     "store to it somewhere, or declare it with `.global`");
}

static Text without_comment(Text line)
{
    bool is_quoted = false;
    for (size_t i = 0; i < line.length; i++) {
        const char *rest = line.bytes + i; // a source ends in a NUL, so there is a next byte
        if (!is_quoted && (rest[0] == ';' || (rest[0] == '/' && rest[1] == '/')))
            return text_slice(line, 0, i);
        if (line.bytes[i] == '"')
            is_quoted = !is_quoted;
        else if (is_quoted && line.bytes[i] == '\\')
            i++;
    }
    return line;
}

static bool listing_is_text(uint32_t file, Diagnostics *diagnostics)
{
    bool is_text = check_for_nul(diagnostics, file);
    Text rest = diagnostics->sources->items[file]->text, line;
    while (is_text && text_take_line(&rest, &line))
        is_text = check_encoding(diagnostics, file, without_comment(line));
    return is_text;
}

Bytecode *assemble(Arena *arena, uint32_t file, Diagnostics *diagnostics)
{
    if (!listing_is_text(file, diagnostics))
        return NULL;
    Bytecode *bytecode = ARENA_NEW(arena, Bytecode);
    bytecode->sources = diagnostics->sources;
    // The caller's list may hold the errors of other files.
    Diagnostics own = {.arena = diagnostics->arena, .sources = diagnostics->sources};
    Assembler assembler = {.arena = arena,
                           .diagnostics = &own,
                           .bytecode = bytecode,
                           .pools = {.arena = arena, .bytecode = bytecode},
                           .line = {.arena = arena, .taken = {.file = file}},
                           .source = file,
                           .class_index = NO_INDEX};
    Text text = diagnostics->sources->items[file]->text;
    first_pass(&assembler, text);
    second_pass(&assembler, text);
    for (uint32_t i = 0; i < own.list.count; i++)
        VECTOR_PUSH(diagnostics->arena, &diagnostics->list, own.list.items[i]);
    diagnostics->error_count += own.error_count;

    VerifierPlaces places = {file, assembler.places};
    bool is_sound = own.error_count == 0 && verify_bytecode(arena, bytecode, places, diagnostics);
    return is_sound ? bytecode : NULL;
}
