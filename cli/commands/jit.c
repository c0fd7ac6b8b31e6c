// `ite jit`: runs a program, and lays out the JIT's report of it.
#include <inttypes.h>
#include <string.h>

#include "base/json.h"
#include "base/suggest.h"
#include "cli/console.h"
#include "cli/load.h"
#include "cli/store.h"
#include "codegen/bytecode/listing.h"
#include "vm/jit/jit.h"
#include "vm/jit/report.h"

typedef struct {
    FILE *out;
    Arena *arena;
    const Bytecode *bytecode;
    const char *function; // the only one to show, or NULL
    JitReport report;
    uint64_t steps;
} Showing;

static bool is_shown(const Showing *showing, const Code *code)
{
    return code && (!showing->function || strcmp(code->name, showing->function) == 0);
}

static bool is_piece_shown(const Showing *showing, const JitPiece *piece)
{
    bool is_there = is_shown(showing, piece->place.code) || is_shown(showing, piece->inlined_in);
    for (uint32_t i = 0; i < piece->translations.count; i++)
        is_there |= is_shown(showing, piece->translations.items[i].place.code);
    return is_there;
}

static bool is_hot_place(const Showing *showing, const JitPiece *piece)
{
    return strcmp(piece->kind, "entry") == 0 && is_shown(showing, piece->place.code);
}

static const Site *site_of(JitPlace place)
{
    return &place.code->sites.items[place.code->instructions.items[place.offset].site];
}

static Text line_of(const Showing *showing, JitPlace place)
{
    const Site *site = site_of(place);
    if (site->at.line == 0)
        return text_of("");
    return text_trim(
        source_line(showing->bytecode->sources->items[site->range.file], site->at.line));
}

static const char *bytecode_text(const Showing *showing, JitPlace place)
{
    Buffer text = {0};
    instruction_write(&text, showing->bytecode, place.code, place.offset);
    return buffer_finish(&text, showing->arena).bytes;
}

static const char *hex_text(const Showing *showing, Text bytes)
{
    Buffer text = {0};
    for (size_t i = 0; i < bytes.length; i++)
        buffer_format(&text, "%02x", (uint8_t)bytes.bytes[i]);
    return buffer_finish(&text, showing->arena).bytes;
}

// ---- Text ----

static void print_place(const Showing *showing, JitPlace place)
{
    fprintf(showing->out, "%s %s, line %" PRIu32, place.code->name,
            code_block_name(place.code, place.offset), site_of(place)->at.line);
}

static void print_heading(const Showing *showing, const JitPiece *piece)
{
    FILE *out = showing->out;
    fprintf(out, "\n%s ", piece->kind);
    if (piece->number > 0)
        fprintf(out, "%" PRIu32 " ", piece->number);
    fputs("in ", out);
    print_place(showing, piece->place);
    if (piece->inlined_in)
        fprintf(out, ", inlined in %s", piece->inlined_in->name);
    fprintf(out, ", at step %" PRIu64 "%s\n", piece->step,
            piece->is_replaced ? ", later replaced" : "");
    for (uint32_t i = 0; i < piece->assumptions.count; i++) {
        JitAssumption assumption = piece->assumptions.items[i];
        fprintf(out, "  assumes %s: %s%s%s\n", assumption.name, assumption.type,
                assumption.home ? " in " : "", assumption.home ? assumption.home : "");
    }
}

static void print_translation(const Showing *showing, const JitTranslation *translation)
{
    FILE *out = showing->out;
    if (translation->is_transition)
        fputs("    (on the way)", out);
    else
        fprintf(out, "    %s", bytecode_text(showing, translation->place));
    if (translation->variable)
        fprintf(out, "  // %s is in %s", translation->variable, translation->home);
    fputc('\n', out);
    for (uint32_t i = 0; i < translation->instructions.count; i++) {
        const JitInstruction *instruction = &translation->instructions.items[i];
        fprintf(out, "      %5" PRIx32 "  %-24s  %s%s%s\n", instruction->address,
                hex_text(showing, instruction->bytes), instruction->text,
                instruction->remark ? "  // " : "", instruction->remark ? instruction->remark : "");
    }
}

static void print_piece(const Showing *showing, const JitPiece *piece)
{
    print_heading(showing, piece);
    const char *quoted = NULL;
    for (uint32_t i = 0; i < piece->translations.count; i++) {
        const JitTranslation *translation = &piece->translations.items[i];
        Text line = line_of(showing, translation->place);
        if (!translation->is_transition && line.length > 0 && line.bytes != quoted) {
            fprintf(showing->out, "  %" PRIu32 " | %.*s\n", site_of(translation->place)->at.line,
                    TEXT_ARGUMENTS(line));
            quoted = line.bytes;
        }
        print_translation(showing, translation);
    }
}

static void print_guards(const Showing *showing)
{
    const char *title = "\nGuards that failed:\n";
    for (uint32_t i = 0; i < showing->report.guards.count; i++) {
        const JitGuard *guard = &showing->report.guards.items[i];
        if (!is_shown(showing, guard->place.code))
            continue;
        fprintf(showing->out, "%s  exit %" PRIu32 " in ", title, guard->exit);
        print_place(showing, guard->place);
        fprintf(showing->out, ": \"%s\" failed %" PRIu64 " time%s, %s\n", guard->check,
                guard->failures, guard->failures == 1 ? "" : "s",
                guard->is_compiled ? "and got code of its own" : "for the interpreter to go on");
        title = "";
    }
}

static void print_text(const Showing *showing)
{
    const JitReport *report = &showing->report;
    FILE *out = showing->out;
    fprintf(out, "The run took %" PRIu64 " steps, and made %" PRIu32 " bytes of machine code.\n",
            showing->steps, report->code_size);
    if (report->is_refused)
        fputs("The system refused executable memory, so the interpreter ran.\n", out);
    else if (report->is_full)
        fputs("That filled the room for code, so the rest was interpreted.\n", out);
    else if (report->pieces.count == 0)
        fputs("Nothing became hot. `--jit always` compiles at first sight.\n", out);
    const char *title = "\nWhat became hot:\n";
    for (uint32_t i = 0; i < report->pieces.count; i++) {
        const JitPiece *piece = &report->pieces.items[i];
        if (!is_hot_place(showing, piece))
            continue;
        fprintf(out, "%s  at step %" PRIu64 ": ", title, piece->step);
        print_place(showing, piece->place);
        fputc('\n', out);
        title = "";
    }
    print_guards(showing);
    for (uint32_t i = 0; i < report->pieces.count; i++)
        if (is_piece_shown(showing, &report->pieces.items[i]))
            print_piece(showing, &report->pieces.items[i]);
}

// ---- JSON ----

static void begin_place(JsonWriter *json, JitPlace place)
{
    json_begin_object(json, NULL);
    json_put_string(json, "function", place.code->name);
    json_put_string(json, "block", code_block_name(place.code, place.offset));
    json_put_int(json, "offset", place.offset);
    json_put_int(json, "line", site_of(place)->at.line);
}

static void put_translation(JsonWriter *json, const Showing *showing,
                            const JitTranslation *translation)
{
    begin_place(json, translation->place);
    json_put_string(json, "bytecode",
                    translation->is_transition ? NULL : bytecode_text(showing, translation->place));
    json_put_string(json, "variable", translation->variable);
    json_put_string(json, "register", translation->home);
    json_begin_array(json, "machine_code");
    for (uint32_t i = 0; i < translation->instructions.count; i++) {
        const JitInstruction *instruction = &translation->instructions.items[i];
        json_begin_object(json, NULL);
        json_put_int(json, "address", instruction->address);
        json_put_string(json, "bytes", hex_text(showing, instruction->bytes));
        json_put_string(json, "text", instruction->text);
        json_put_string(json, "remark", instruction->remark);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void put_piece(JsonWriter *json, const Showing *showing, const JitPiece *piece)
{
    begin_place(json, piece->place);
    json_put_string(json, "kind", piece->kind);
    json_put_int(json, "number", piece->number);
    json_put_string(json, "inlined_in", piece->inlined_in ? piece->inlined_in->name : NULL);
    json_put_int(json, "step", (int64_t)piece->step);
    json_put_bool(json, "replaced", piece->is_replaced);
    json_begin_array(json, "assumes");
    for (uint32_t i = 0; i < piece->assumptions.count; i++) {
        json_begin_object(json, NULL);
        json_put_string(json, "name", piece->assumptions.items[i].name);
        json_put_string(json, "type", piece->assumptions.items[i].type);
        json_put_string(json, "in", piece->assumptions.items[i].home);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "code");
    for (uint32_t i = 0; i < piece->translations.count; i++)
        put_translation(json, showing, &piece->translations.items[i]);
    json_end_array(json);
    json_end_object(json);
}

static void put_guard(JsonWriter *json, const JitGuard *guard)
{
    begin_place(json, guard->place);
    json_put_int(json, "exit", guard->exit);
    json_put_string(json, "check", guard->check);
    json_put_int(json, "failures", (int64_t)guard->failures);
    json_put_bool(json, "compiled", guard->is_compiled);
    json_end_object(json);
}

static void print_json(const Showing *showing)
{
    const JitReport *report = &showing->report;
    JsonWriter json = {.out = showing->out, .broken_depth = 4};
    json_begin_object(&json, NULL);
    json_put_int(&json, "steps", (int64_t)showing->steps);
    json_put_int(&json, "bytes", report->code_size);
    json_put_bool(&json, "refused", report->is_refused);
    json_put_bool(&json, "full", report->is_full);
    json_begin_array(&json, "hot");
    for (uint32_t i = 0; i < report->pieces.count; i++) {
        if (!is_hot_place(showing, &report->pieces.items[i]))
            continue;
        begin_place(&json, report->pieces.items[i].place);
        json_put_int(&json, "step", (int64_t)report->pieces.items[i].step);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_begin_array(&json, "guards");
    for (uint32_t i = 0; i < report->guards.count; i++)
        if (is_shown(showing, report->guards.items[i].place.code))
            put_guard(&json, &report->guards.items[i]);
    json_end_array(&json);
    json_begin_array(&json, "pieces");
    for (uint32_t i = 0; i < report->pieces.count; i++)
        if (is_piece_shown(showing, &report->pieces.items[i]))
            put_piece(&json, showing, &report->pieces.items[i]);
    json_end_array(&json);
    json_end_object(&json);
}

// ---- The command ----

static Status check_function(Invocation *invocation, const Showing *showing)
{
    Suggestion suggestion = {.typed = showing->function};
    for (uint32_t i = 0; i < showing->bytecode->functions.count; i++) {
        if (is_shown(showing, showing->bytecode->functions.items[i]))
            return STATUS_FINE;
        suggestion_offer(&suggestion, showing->bytecode->functions.items[i]->name);
    }
    Diagnostics *diagnostics = &invocation->diagnostics;
    Diagnostic *error =
        report_error(diagnostics, NOWHERE, "the program has no function `%s`", showing->function);
    if (suggestion.best)
        add_hint(diagnostics, error, "did you mean `%s`?", suggestion.best);
    return STATUS_USAGE;
}

static Status run_and_show(Invocation *invocation, Showing *showing, Vm *vm)
{
#if HAS_JIT
    if (!jit_watch(vm))
        return usage_error(invocation, "nothing is compiled with `--jit off`, with `--no-fuse`, "
                                       "or under a collector that watches every step or slot");
    RunEnd end = vm_run(vm, &invocation->diagnostics);
    showing->report = jit_report(invocation->arena, vm);
#else
    RunEnd end = vm_run(vm, &invocation->diagnostics);
#endif
    showing->steps = vm_stats(vm).steps;
    (format_is(invocation, "json") ? print_json : print_text)(showing);
    invocation->output_is_whole = end != RUN_STOPPED;
    return run_end_status(end);
}

static Status run(Invocation *invocation)
{
    if (!HAS_JIT)
        return usage_error(invocation, "the JIT needs Linux on x86-64; here `ite run` interprets");
    invocation->omits_warnings = true;
    if (!option_given(invocation, "jit"))
        invocation->run_options.jit = JIT_HOT;
    Compilation program;
    Status status = load_program(invocation, invocation->operands.items[0], STAGE_BYTECODE,
                                 STAGE_BYTECODE, &program);
    if (status == STATUS_FINE)
        status = store_open(invocation, &program.bytecode->classes);
    if (status != STATUS_FINE)
        return status;
    Showing showing = {.out = invocation->out,
                       .arena = invocation->arena,
                       .bytecode = program.bytecode,
                       .function = option_value(invocation, "function")};
    Host host;
    status = check_function(invocation, &showing);
    if (status == STATUS_FINE)
        status = console_host(invocation, option_value(invocation, "input"), NULL, &host);
    if (status != STATUS_FINE)
        return status;
    Vm *vm = vm_new(program.bytecode, &invocation->run_options, host, NULL);
    status = run_and_show(invocation, &showing, vm);
    vm_free(vm);
    return status;
}

const Command jit_command = {
    .name = "jit",
    .rank = 82,
    .operands = "FILE",
    .summary = "run a program, and show what became machine code",
    .details = "It tells what became hot and at which step, which guards failed how often, and "
               "each version of a block: the types that it assumes, the registers of its "
               "variables, and its machine code beside the source and the bytecode. The program's "
               "own output is left out. The JIT needs Linux on x86-64.",
    .examples = "ite jit program.ite\n"
                "ite jit program.ite --jit always --function fib\n"
                "ite jit program.ite -o compiled.json",
    .formats = "text|json",
    .takes = TAKES_ORDER | TAKES_RUN | TAKES_STORE | TAKES_OUTPUT,
    .options =
        (const Option[]){
            {.name = "function", .value = "NAME", .help = "show only this function"},
            {0},
        },
    .run = run,
};
