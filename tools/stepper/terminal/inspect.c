// The commands that look at variables and frames. None of them runs any of the program.
#include <inttypes.h>
#include <string.h>

#include "tools/stepper/terminal/session.h"
#include "vm/inspect.h"

enum { FRAMES_AT_EACH_END = 10 };

FrameView session_frame(const Session *session, uint32_t depth)
{
    return depth == session->depth ? session->frame : vm_frame(session->vm, depth);
}

void show_value(const Session *session, Value value, size_t limit)
{
    Buffer text = {0};
    value_describe(&text, session->vm, value, limit);
    fputs(buffer_string(&text), session->out);
    buffer_free(&text);
}

static bool find_in_frame(const Session *session, uint32_t depth, const char *name,
                          VariableAddress *address)
{
    Arena arena = {0};
    FrameView frame = session_frame(session, depth);
    VisibleVariables bindings = frame_bindings(&arena, session->debuggee, &frame);
    uint32_t count = bindings.count;
    while (count > 0 && !variable_is_named(bindings.items[count - 1].name, name))
        count--;
    if (count > 0)
        *address = bindings.items[count - 1].address;
    arena_free(&arena);
    return count > 0;
}

// The innermost variable of that name in this call, or else at the top level.
bool find_variable(const Session *session, const char *name, uint32_t *depth,
                   VariableAddress *address)
{
    bool is_here = find_in_frame(session, session->depth, name, address);
    if (!is_here && !find_in_frame(session, 0, name, address))
        return false;
    *depth = is_here ? session->depth : 0;
    return true;
}

// An instance, a closure and a generator print as little more than a name, so their parts follow.
static void print_with_parts(const Session *session, Value value, size_t limit)
{
    show_value(session, value, limit);
    if (value.tag != TAG_INSTANCE && value.tag != TAG_CLOSURE && value.tag != TAG_GENERATOR)
        return;
    Buffer label = {0};
    Child child;
    uint32_t count = 0;
    for (uint32_t cursor = 0; value_next_child(session->vm, value, &cursor, &child, &label);) {
        if (label.length == 0)
            continue;
        bool is_variable = value.tag == TAG_CLOSURE && child.value.tag == TAG_BOX;
        fprintf(session->out, "%s%s: ", count++ == 0 ? " {" : ", ", buffer_string(&label));
        show_value(session, is_variable ? child.value.as.box->value : child.value, LONGEST_SHOWN);
    }
    fputs(count > 0 ? "}" : "", session->out);
    buffer_free(&label);
}

static bool find_part(const Session *session, Text name, Value *value)
{
    Buffer label = {0};
    Child child;
    bool is_found = false;
    for (uint32_t cursor = 0;
         !is_found && value_next_child(session->vm, *value, &cursor, &child, &label);)
        is_found = text_equals(buffer_text(&label), name);
    if (is_found)
        *value = child.value;
    buffer_free(&label);
    return is_found;
}

static bool read_variable(const Session *session, Text name, Value *value)
{
    if (text_equals(name, text_of("persistent()"))) {
        *value = vm_persistent_map(session->vm);
        return value->tag != TAG_NIL;
    }
    Arena arena = {0};
    const char *declared = declared_name(&arena, session->debuggee->bytecode,
                                         arena_format(&arena, "%.*s", TEXT_ARGUMENTS(name)));
    uint32_t depth;
    VariableAddress address;
    bool is_found = find_variable(session, declared, &depth, &address);
    arena_free(&arena);
    if (is_found) {
        FrameView frame = session_frame(session, depth);
        *value = value_at_address(session->vm, &frame, address);
    }
    return is_found;
}

// Goes on from `value` through one `.name` or `[key]`, where the key is a literal or a variable.
// Gives what follows it, or NULL.
static const char *select_part(const Session *session, const char *path, Value *value)
{
    bool is_index = *path == '[';
    Text name = {path + 1, strcspn(path + 1, is_index ? "]" : ".[")};
    const char *rest = name.bytes + name.length;
    if (is_index ? *rest++ != ']' : *path != '.')
        return NULL;
    Buffer key = {0};
    Value index;
    if (is_index && read_variable(session, text_trim(name), &index))
        value_describe(&key, session->vm, index, LONGEST_PRINTED);
    else
        buffer_add(&key, text_trim(name));
    bool is_found = key.length > 0 && find_part(session, buffer_text(&key), value);
    buffer_free(&key);
    return is_found ? rest : NULL;
}

PromptVerdict do_print(Session *session, const char *argument)
{
    Text name = {argument, strcspn(argument, ".[")};
    Value value;
    bool is_found = read_variable(session, name, &value);
    if (!is_found && argument[name.length] == '.') { // the name of a static variable has a dot
        Text qualified = {argument, name.length + 1 + strcspn(argument + name.length + 1, ".[")};
        is_found = read_variable(session, qualified, &value);
        name = is_found ? qualified : name;
    }
    if (!is_found)
        return complain(session, "No variable `%.*s` is in scope here. `locals` lists them.",
                        TEXT_ARGUMENTS(name));
    for (const char *path = argument + name.length; *path;) {
        const char *rest = select_part(session, path, &value);
        if (!rest)
            return complain(session, "`%.*s` has no part `%s`.", (int)(path - argument), argument,
                            path);
        path = rest;
    }
    fprintf(session->out, "%s = ", argument);
    print_with_parts(session, value, LONGEST_PRINTED);
    putc('\n', session->out);
    return VERDICT_ASK_AGAIN;
}

PromptVerdict do_locals(Session *session, const char *argument)
{
    (void)argument;
    Arena arena = {0};
    VisibleVariables bindings = frame_bindings(&arena, session->debuggee, &session->frame);
    for (uint32_t i = 0; i < bindings.count; i++) {
        fprintf(session->out, "%s = ", bindings.items[i].name);
        print_with_parts(session,
                         value_at_address(session->vm, &session->frame, bindings.items[i].address),
                         LONGEST_SHOWN);
        putc('\n', session->out);
    }
    arena_free(&arena);
    Value persistent = vm_persistent_map(session->vm);
    if (persistent.tag != TAG_NIL) {
        fputs("persistent() = ", session->out);
        show_value(session, persistent, LONGEST_SHOWN);
        putc('\n', session->out);
        return VERDICT_ASK_AGAIN;
    }
    return bindings.count > 0 ? VERDICT_ASK_AGAIN : complain(session, "No variable is in scope.");
}

static void print_frame(const Session *session, const FrameView *frame, uint32_t line)
{
    const Code *code = frame->code;
    fprintf(session->out, "%s%s", code->name, code->kind == CODE_TOP ? "" : "(");
    for (uint32_t i = 0; i < code->parameter_count; i++) {
        fprintf(session->out, "%s%s = ", i == 0 ? "" : ", ", code->slots.items[i].name);
        show_value(session, frame_variable(frame, i), LONGEST_SHOWN);
    }
    fprintf(session->out, "%s at line %" PRIu32 "\n", code->kind == CODE_TOP ? "" : ")", line);
}

static uint32_t line_of(const Session *session, const FrameView *frame)
{
    return debuggee_plan(session->debuggee, frame->function, frame->offset)->site->range.start.line;
}

static void print_if_paused(const Session *session, Value value)
{
    FrameView paused;
    if (value.tag != TAG_GENERATOR || !vm_paused_frame(session->vm, value, &paused))
        return;
    fputs("      holds the paused generator ", session->out);
    print_frame(session, &paused, line_of(session, &paused));
}

static void print_paused_generators(const Session *session, const FrameView *frame)
{
    const Code *code = frame->code;
    for (uint32_t i = 0; code->kind == CODE_TOP && i < session->debuggee->bytecode->globals.count;
         i++)
        print_if_paused(session, vm_global(session->vm, i));
    for (uint32_t i = 0; i < code->slots.count; i++)
        if (frame_slot_in_scope(frame, i))
            print_if_paused(session, frame_variable(frame, i));
}

PromptVerdict do_backtrace(Session *session, const char *argument)
{
    (void)argument;
    uint32_t count = session->depth + 1;
    for (uint32_t number = 0; number < count; number++) {
        if (number == FRAMES_AT_EACH_END && count > 3 * FRAMES_AT_EACH_END) {
            fprintf(session->out, "    ... %" PRIu32 " more calls\n", count - 2 * number);
            number = count - FRAMES_AT_EACH_END;
        }
        FrameView frame = session_frame(session, session->depth - number);
        bool is_at_stop = number == 0 && session->stop;
        fprintf(session->out, "#%-2" PRIu32 " ", number);
        print_frame(session, &frame,
                    is_at_stop ? session->stop->range.start.line : line_of(session, &frame));
        print_paused_generators(session, &frame);
    }
    return VERDICT_ASK_AGAIN;
}
