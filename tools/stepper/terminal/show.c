// Shows where the run stands: in the source, in its block and in its instructions.
//
//   line 2: a gave 2
//   step 3, <top> B0: b := a
//       2 | print((a := 2) + (b := a));
//         |                   ^~~~~~
//         = print(2 + (b := 2))
#include <inttypes.h>

#include "cfg/notation.h"
#include "codegen/bytecode/listing.h"
#include "tools/stepper/terminal/session.h"

enum { LINES_AROUND = 5, LONGEST_LINE = 200 };

void end_output_line(Session *session)
{
    if (session->is_within_line)
        putc('\n', session->out);
    session->is_within_line = false;
}

static const StepPlan *current_plan(const Session *session)
{
    if (session->stop)
        return session->stop->plan;
    return debuggee_plan(session->debuggee, session->frame.function, session->frame.offset);
}

static Range current_range(const Session *session)
{
    return session->stop ? session->stop->range : current_plan(session)->site->range;
}

// The line is part of it, since the value of a loop's test belongs to another line than the stop.
static void write_result(Buffer *text, const Sources *sources, const Stop *stop)
{
    Text source = range_text(sources, stop->result_range);
    if (source.length > 0) {
        buffer_format(text, "line %" PRIu32 ": ", stop->result_range.start.line);
        source_write_on_one_line(text, source, LONGEST_SHOWN);
    } else {
        buffer_add_string(text, "the last step");
    }
    buffer_format(text, " gave %.*s\n", TEXT_ARGUMENTS(stop->result));
}

static void write_headline(Buffer *text, const Session *session)
{
    const Stop *stop = session->stop;
    const char *when = !stop ? "in " : stop->kind == STOP_STEP ? "" : "before ";
    buffer_format(text, "%sstep %" PRIu64 ", %s %s: ", when,
                  stop ? stop->step : session->steps_started, session->frame.code->name,
                  current_plan(session)->block_name);
    if (stop)
        stop_write_action(text, session->debuggee, stop);
    else
        buffer_add_string(text, current_plan(session)->text);
}

static void show_end(const Session *session)
{
    if (session->stop->error)
        diagnostic_print(session->out, session->debuggee->bytecode->sources, session->stop->error,
                         session->terminal->is_coloured ? MESSAGES_COLOURED : MESSAGES_PLAIN);
    fprintf(session->out, "The program has %s after %" PRIu64 " step%s.\n",
            session->stop->error ? "stopped" : "finished", session->steps_started,
            session->steps_started == 1 ? "" : "s");
}

void show_position(Session *session)
{
    const Sources *sources = session->debuggee->bytecode->sources;
    const Stop *stop = session->stop;
    bool is_coloured = session->terminal->is_coloured;
    end_output_line(session);
    if (stop && stop->kind == STOP_END) {
        show_end(session);
        return;
    }
    Buffer text = {0};
    if (stop && stop->result.bytes)
        write_result(&text, sources, stop);
    buffer_add_string(&text, is_coloured ? "\033[1m" : "");
    write_headline(&text, session);
    fprintf(session->out, "%s%s\n", buffer_string(&text), is_coloured ? "\033[0m" : "");
    print_excerpt(session->out, sources, current_range(session), (Position){0}, is_coloured);
    if (stop && stop->evaluation) {
        buffer_clear(&text);
        evaluation_write(&text, stop->evaluation, sources);
        fprintf(session->out, "      = %s\n", buffer_string(&text));
    }
    if (!stop)
        do_stack(session, "");
    buffer_free(&text);
}

static void show_row(const Session *session, bool is_current, Buffer *text)
{
    fprintf(session->out, "%s %s\n", is_current ? "=>" : "  ", buffer_string(text));
    buffer_clear(text);
}

// A tab becomes spaces, and a very long line is cut.
static void write_source_line(Buffer *text, Text line)
{
    size_t offset = 0;
    while (offset < line.length && offset < LONGEST_LINE) {
        size_t start = offset;
        if (utf8_read(line, &offset) == '\t')
            buffer_add_string(text, "    ");
        else
            buffer_add_visible(text, text_slice(line, start, offset));
    }
    buffer_add_string(text, offset < line.length ? "…" : "");
}

PromptVerdict do_list(Session *session, const char *argument)
{
    (void)argument;
    const Sources *sources = session->debuggee->bytecode->sources;
    Range range = current_range(session);
    if (!range_is_known(range) || !sources->items[range.file]->has_text)
        return complain(session, "This file has no source text. Try `block` or `stack`.");
    const Source *source = sources->items[range.file];
    Buffer text = {0};
    uint32_t line = range.start.line > LINES_AROUND ? range.start.line - LINES_AROUND : 1;
    for (; line <= range.start.line + LINES_AROUND && line <= source->line_starts.count; line++) {
        Text contents = source_line(source, line);
        if (contents.length == 0 && line == source->line_starts.count)
            break;
        buffer_format(&text, "%3" PRIu32 " |%s", line, contents.length > 0 ? " " : "");
        write_source_line(&text, contents);
        show_row(session, line == range.start.line, &text);
    }
    buffer_free(&text);
    return VERDICT_ASK_AGAIN;
}

static void show_edges(const Session *session, const StepPlan *plan)
{
    const Function *function = session->debuggee->cfg->functions.items[plan->function];
    Buffer text = {0};
    for (uint32_t i = 0; i < plan->block->edges.count; i++) {
        const Edge *edge = &plan->block->edges.items[i];
        buffer_format(&text, "  %s", edge_kind_name(edge->kind));
        if (edge->kind == EDGE_CASE) {
            buffer_add_string(&text, " ");
            constant_write(&text, edge->value);
        }
        buffer_format(&text, " -> %s", function->blocks.items[edge->to].id);
        show_row(session, false, &text);
    }
    buffer_free(&text);
}

PromptVerdict do_block(Session *session, const char *argument)
{
    (void)argument;
    const StepPlan *current = current_plan(session);
    const StepPlan *end = session->debuggee->plans.items + session->debuggee->plans.count;
    fprintf(session->out, "%s %s:\n", session->frame.code->name, current->block_name);
    const StepPlan *plan = current - current->site->operation;
    do {
        fprintf(session->out, "%s %s\n", plan == current ? "=>" : "  ", plan->text);
    } while (++plan < end && plan->site->operation > 0);
    if (current->block)
        show_edges(session, current);
    return VERDICT_ASK_AGAIN;
}

PromptVerdict do_stack(Session *session, const char *argument)
{
    (void)argument;
    FrameView frame = vm_frame(session->vm, session->depth);
    uint32_t offset = frame.offset;
    while (!code_starts_site(frame.code, offset))
        offset--;
    Buffer text = {0};
    do {
        buffer_format(&text, "%3" PRIu32 "  ", offset);
        instruction_write(&text, session->debuggee->bytecode, frame.code, offset);
        show_row(session, offset == frame.offset, &text);
    } while (++offset < frame.code->instructions.count && !code_starts_site(frame.code, offset));
    buffer_free(&text);

    fputs(frame.stack_depth > 0 ? "operand stack, bottom first:" : "operand stack: empty",
          session->out);
    for (uint32_t i = 0; i < frame.stack_depth; i++) {
        fputs(i == 0 ? " " : ", ", session->out);
        show_value(session, frame.stack[i], LONGEST_SHOWN);
    }
    putc('\n', session->out);
    return VERDICT_ASK_AGAIN;
}

PromptVerdict do_output(Session *session, const char *argument)
{
    (void)argument;
    if (session->output_length == 0)
        return complain(session, "Nothing has been printed yet.");
    fwrite(session->output.bytes, 1, session->output_length, session->out);
    session->is_within_line = session->output.bytes[session->output_length - 1] != '\n';
    end_output_line(session);
    return VERDICT_ASK_AGAIN;
}
