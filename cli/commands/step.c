// `ite step`: the stepper, at a prompt or as a web page.
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/console.h"
#include "cli/debuggee.h"
#include "cli/prompt.h"
#include "driver/driver.h"
#include "tools/os/graphviz.h"
#include "tools/stepper/html/page.h"

static Status step_in_terminal(Invocation *invocation, const Debuggee *debuggee)
{
    const char *input_path = option_value(invocation, "input");
    Host input = {0};
    if (input_path && strcmp(input_path, "-") != 0) {
        Status status = console_host(invocation, input_path, NULL, &input);
        if (status != STATUS_FINE)
            return status;
    }
    if (strcmp(invocation->operands.items[0], "-") == 0 && !isatty(STDIN_FILENO))
        report_warning(&invocation->diagnostics, NOWHERE,
                       "the program took all of standard input, which leaves no commands for the "
                       "prompt; save it in a file");
    Terminal terminal = prompt_open(invocation);
    terminal_step(&terminal, debuggee, &invocation->run_options, input);
    prompt_close(&terminal);
    return STATUS_FINE;
}

static const char *order_in_words(Arena *arena, Names values)
{
    Buffer words = {0};
    for (uint32_t i = 0; i < values.count; i++) {
        const char *value = values.items[i];
        buffer_format(&words, "%s%s", i == 0 ? "" : ", ",
                      strcmp(value, "ltr") == 0   ? "left to right"
                      : strcmp(value, "rtl") == 0 ? "right to left"
                                                  : value);
    }
    return values.count > 0 ? buffer_finish(&words, arena).bytes : "left to right";
}

// Without `--versus`, left to right is held against right to left, and any other order against
// left to right.
static Status compile_other_order(Invocation *invocation, const Ast *ast, PageRun *other)
{
    Arena *arena = invocation->arena;
    Names values = option_values(invocation, "versus");
    bool is_plain = !invocation->order.right_to_left && invocation->order.choices.count == 0;
    if (values.count == 0)
        VECTOR_PUSH(arena, &values, is_plain ? "rtl" : "ltr");
    Order order = {0};
    for (uint32_t i = 0; i < values.count; i++)
        if (order_add(arena, &order, values.items[i]))
            return usage_error(invocation,
                               "`--versus` takes ltr, rtl or an order such as 3:14=2,1, not `%s`",
                               values.items[i]);
    if (!order_check(&order, ast, &invocation->diagnostics))
        return STATUS_USAGE;

    Debuggee *debuggee = ARENA_NEW(arena, Debuggee);
    debuggee->ast = ast;
    Compilation compilation = compile_tree(arena, ast, &order, STAGE_BYTECODE);
    debuggee->cfg = compilation.cfg;
    debuggee->bytecode = compilation.bytecode;
    debuggee_link(arena, debuggee, &order);
    *other = (PageRun){debuggee, order_in_words(arena, values)};
    return STATUS_FINE;
}

static Status write_page(Invocation *invocation, const Debuggee *debuggee)
{
    PageRun runs[2] = {{.debuggee = debuggee}};
    PageRequest request = {.title = path_base_name(invocation->operands.items[0]),
                           .runs = runs,
                           .graphviz = graphviz_run,
                           .run_count = debuggee->ast ? 2 : 1,
                           .options = &invocation->run_options};
    Status status =
        console_host(invocation, option_value(invocation, "input"), NULL, &request.input);
    if (status == STATUS_FINE && debuggee->ast) {
        runs[0].order = order_in_words(invocation->arena, option_values(invocation, "order"));
        status = compile_other_order(invocation, debuggee->ast, &runs[1]);
    }
    if (status != STATUS_FINE)
        return status;
    Names warnings = page_write(invocation->arena, invocation->out, &request);
    for (uint32_t i = 0; i < warnings.count; i++)
        report_warning(&invocation->diagnostics, NOWHERE, "%s", warnings.items[i]);
    return STATUS_FINE;
}

static Status run(Invocation *invocation)
{
    Debuggee debuggee;
    Status status = load_debuggee(invocation, &debuggee);
    if (status != STATUS_FINE)
        return status;
    bool is_page = format_is(invocation, "html");
    if (option_given(invocation, "versus") && !is_page)
        return usage_error(invocation, "`--versus` is for a page: add `-o lesson.html`");
    if (option_given(invocation, "versus") && !debuggee.ast)
        return usage_error(invocation, "`--versus` needs source, since this file's order is fixed");
    return is_page ? write_page(invocation, &debuggee) : step_in_terminal(invocation, &debuggee);
}

const Command step_command = {
    .name = "step",
    .rank = 71,
    .operands = "FILE",
    .summary = "step through a run, at a prompt or in a web page",
    .details = "The stepper goes forwards and back, one operation, read or jump at a time. At the "
               "prompt, `help` lists the commands, which can also come from a pipe. A page is one "
               "file that works offline. It holds up to 100,000 steps, under two operand orders.",
    .examples = "ite step program.ite\n"
                "ite step program.ite --order rtl --input numbers.txt\n"
                "ite step program.ite -o lesson.html\n"
                "ite step program.ite -o lesson.html --versus 3:14=2,1",
    .formats = "terminal|html",
    .takes = TAKES_ORDER | TAKES_RUN | TAKES_STORE | TAKES_OUTPUT,
    .options =
        (const Option[]){
            {.name = "versus",
             .value = "ORDER",
             .help = "the order that the page compares with, written as for --order",
             .is_repeatable = true},
            {0},
        },
    .run = run,
};
