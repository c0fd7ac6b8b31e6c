// The VM against the evaluator under several operand orders, and the order explorer against both.
#include "ast/walk.h"
#include "driver/driver.h"
#include "tests/random/checks/specimen.h"
#include "tools/orders/explore.h"

// A search costs many runs, so only some programs get one.
enum { EXPLORED_ONE_IN = 4, EXPLORER_BUDGET = 12, ORDERS_TRIED = 6 };

static void shuffle_operands(Specimen *specimen, const AstNode *node, Order *order)
{
    OrderChoice choice = {.at = node->at};
    for (uint32_t i = 0; i < ordered_operand_count(node); i++) {
        VECTOR_PUSH(specimen->arena, &choice.operands, i);
        uint32_t other = roll(&specimen->dice, i + 1);
        choice.operands.items[i] = choice.operands.items[other];
        choice.operands.items[other] = i;
    }
    if (choice.operands.count > 1)
        VECTOR_PUSH(specimen->arena, &order->choices, choice);
    for (AstWalk walk = ast_walk(node); ast_walk_next(&walk);)
        shuffle_operands(specimen, walk.child, order);
}

// Through order_add(), as the command line would give it.
static Order random_order(Specimen *specimen)
{
    Order shuffled = {0}, order = {0};
    shuffle_operands(specimen, ast_root(specimen->ast), &shuffled);
    for (uint32_t i = 0; i < shuffled.choices.count; i++)
        order_add(specimen->arena, &order,
                  order_choice_text(specimen->arena, &shuffled.choices.items[i]));
    return order;
}

static void compare_under(Specimen *specimen, const Order *order, const char *how)
{
    Evaluated expected = specimen_evaluate(specimen, order);
    if (expected.end != EVALUATION_GAVE_UP && !specimen->finding.was_evaluated)
        return; // the step limit is the low one, which this run may need to pass
    Compilation compilation = compile_tree(specimen->arena, specimen->ast, order, STAGE_BYTECODE);
    Run run = specimen_run(specimen, compilation.bytecode, &specimen->options, NULL);
    expect_as_evaluated(specimen, expected, &run, how);
}

void check_evaluator(Specimen *specimen)
{
    static const char *const names[] = {"left to right", "right to left"};
    if (specimen->shows_lifetimes)
        return;
    bool reversed = specimen->order.right_to_left;
    expect_as_evaluated(specimen, specimen_evaluate(specimen, &specimen->order),
                        &specimen->reference, names[reversed]);
    compare_under(specimen, &(Order){.right_to_left = !reversed}, names[!reversed]);
    Order mixed = random_order(specimen);
    compare_under(specimen, &mixed, "a mixed order");
}

static bool lists_outcome(const Exploration *exploration, Evaluated evaluated)
{
    for (uint32_t i = 0; i < exploration->outcomes.count; i++) {
        const OrderOutcome *outcome = &exploration->outcomes.items[i];
        if (text_equals(outcome->output, evaluated.output) &&
            (outcome->end == RUN_FINISHED) == (evaluated.end == EVALUATION_FINISHED))
            return true;
    }
    return false;
}

// Every outcome that it lists comes about, and a complete search lists all that do.
void check_explorer(Specimen *specimen)
{
    if (!specimen->finding.was_evaluated || !one_in(&specimen->dice, EXPLORED_ONE_IN))
        return;
    MemoryHost memory = {.input = SPECIMEN_INPUT};
    Exploration exploration =
        explore_orders(specimen->arena, &(OrderSearch){.ast = specimen->ast,
                                                       .options = &specimen->options,
                                                       .input = memory_host(&memory),
                                                       .budget = EXPLORER_BUDGET});
    specimen->finding.has_all_orders = exploration.is_complete;
    for (uint32_t i = 0; i < exploration.outcomes.count; i++) {
        const OrderOutcome *outcome = &exploration.outcomes.items[i];
        Run run = {.end = outcome->end, .output = outcome->output, .message = ""};
        if (outcome->error) {
            run.at = outcome->error->at;
            run.message = outcome->error->message;
        }
        expect_as_evaluated(specimen, specimen_evaluate(specimen, &outcome->order), &run,
                            "a listed outcome");
    }
    for (uint32_t i = 0; i < ORDERS_TRIED && exploration.is_complete; i++) {
        Order order = i == 0 ? (Order){.right_to_left = true} : random_order(specimen);
        Evaluated evaluated = specimen_evaluate(specimen, &order);
        if (evaluated.end != EVALUATION_GAVE_UP && !lists_outcome(&exploration, evaluated))
            specimen_fault(specimen, "a complete search misses the outcome of %s",
                           i == 0 ? "--order rtl" : "a mixed order");
    }
}
