// `ite orders`: what a program could do in a language that leaves the order of operands open.
#include "cli/console.h"
#include "cli/load.h"
#include "cli/picture.h"
#include "cli/store.h"
#include "tools/orders/report.h"

// Some order may loop for ever, and one such run must not keep the others from being reported.
enum { DEFAULT_MAX_STEPS = 10000000 };

static Status report_expression(Invocation *invocation, OrderSearch *search)
{
    const char *value = option_value(invocation, "at");
    Position at;
    if (!order_read_position(value, &at))
        return usage_error(invocation, "`--at` takes LINE:COL, not `%s`", value);
    search->within = order_find_operation(search->ast, at, &invocation->diagnostics);
    if (!search->within)
        return STATUS_USAGE;

    ExpressionOrders orders = explore_expression(invocation->arena, search);
    if (format_is_picture(invocation)) {
        Capture dot;
        expression_orders_write_dot(capture_open(&dot), &invocation->sources, &orders);
        return write_picture(invocation, &dot, "choose a smaller expression with `--at`");
    }
    if (format_is(invocation, "json"))
        expression_orders_write_json(invocation->out, &invocation->sources, &orders);
    else
        expression_orders_write_text(invocation->out, &invocation->sources, &orders);
    return STATUS_FINE;
}

static Status report_program(Invocation *invocation, const OrderSearch *search)
{
    if (format_is_picture(invocation))
        return usage_error(invocation,
                           "a picture shows one expression: choose it with `--at LINE:COL`");
    Exploration exploration = explore_orders(invocation->arena, search);
    if (format_is(invocation, "json"))
        exploration_write_json(invocation->out, &exploration);
    else
        exploration_write_text(invocation->out, &exploration);
    return STATUS_FINE;
}

static Status run(Invocation *invocation)
{
    if (invocation->run_options.max_steps == NO_LIMIT)
        invocation->run_options.max_steps = DEFAULT_MAX_STEPS;
    OrderSearch search = {.held = &invocation->order,
                          .options = &invocation->run_options,
                          .budget = option_number(invocation, "budget", DEFAULT_ORDER_BUDGET)};
    if (search.budget == 0)
        return usage_error(invocation, "`--budget` must allow at least one run");
    Compilation program;
    Status status =
        load_program(invocation, invocation->operands.items[0], STAGE_AST, STAGE_AST, &program);
    if (status == STATUS_FINE)
        status = store_open(invocation, &program.ast->classes);
    if (status == STATUS_FINE)
        status = console_host(invocation, option_value(invocation, "input"), NULL, &search.input);
    if (status != STATUS_FINE)
        return status;
    search.ast = program.ast;
    return option_given(invocation, "at") ? report_expression(invocation, &search)
                                          : report_program(invocation, &search);
}

const Command orders_command = {
    .name = "orders",
    .rank = 72,
    .operands = "FILE",
    .summary = "list the outcomes of every operand order",
    .details =
        "Runs the program under every choice of operand order that can matter, and groups the "
        "runs by output and status. An operation named by `--order LINE:COL=...` keeps that "
        "order. A run ends after ten million steps unless `--max-steps` says otherwise.",
    .examples = "ite orders program.ite\n"
                "ite orders program.ite --at 3:16\n"
                "ite orders program.ite --at 3:16 -o expression.svg",
    .formats = "text|json|dot|svg|png|pdf|tikz",
    .takes = TAKES_ORDER | TAKES_RUN | TAKES_STORE | TAKES_OUTPUT,
    .options =
        (const Option[]){
            {.name = "budget", .value = "N", .help = "the most runs to try (default 2000)"},
            {.name = "at",
             .value = "LINE:COL",
             .help = "show only the expression whose operator, `(` or `[` stands there"},
            {0},
        },
    .run = run,
};
