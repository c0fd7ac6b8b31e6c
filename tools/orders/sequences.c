#include "tools/orders/sequences.h"

#include "ast/walk.h"
#include "base/table.h"
#include "cfg/notation.h"
#include "tools/orders/conflicts.h"
#include "tools/orders/forks.h"
#include "tools/orders/steps.h"
#include "tools/orders/trial.h"

// Most orders of a large expression repeat a sequence, so the search for new ones must end too.
enum { MOST_ORDERS_TRIED = 2000, LONGEST_VALUE = 60 };

typedef struct {
    Arena *arena, scratch;
    Series series;
    ExpressionOrders result;
    Order order; // the held choices, then one for each operation that varies
    uint32_t first_varied;
    Table listings;
    StepNames names;
} Lister;

static void add_to_tree(Lister *lister, const AstNode *node, uint32_t parent, uint32_t depth)
{
    uint32_t index = lister->result.tree.count;
    VECTOR_PUSH(lister->arena, &lister->result.tree,
                (TreeNode){node, parent, depth, {NULL, NO_INDEX}});
    if (is_fork(node) && order_search_varies(lister->series.search, node)) {
        OrderChoice choice = {.at = node->at};
        for (uint32_t i = 0; i < ordered_operand_count(node); i++)
            VECTOR_PUSH(&lister->scratch, &choice.operands, i);
        VECTOR_PUSH(&lister->scratch, &lister->order.choices, choice);
    }
    for (AstWalk walk = ast_walk(node); node->kind != AST_LAMBDA && ast_walk_next(&walk);)
        add_to_tree(lister, walk.child, index, depth + 1);
}

static void swap(uint32_t *a, uint32_t *b)
{
    uint32_t kept = *a;
    *a = *b;
    *b = kept;
}

// The next permutation in dictionary order. After the last it gives the first again, and false.
static bool next_permutation(Indexes *operands)
{
    uint32_t *items = operands->items, falling = operands->count - 1;
    while (falling > 0 && items[falling - 1] > items[falling])
        falling--;
    for (uint32_t low = falling, high = operands->count - 1; low < high; low++, high--)
        swap(&items[low], &items[high]);
    if (falling == 0)
        return false;
    uint32_t larger = falling;
    while (items[larger] < items[falling - 1])
        larger++;
    swap(&items[falling - 1], &items[larger]);
    return true;
}

// Counts through the choices like an odometer.
static bool next_order(Lister *lister)
{
    for (uint32_t i = lister->first_varied; i < lister->order.choices.count; i++) {
        if (next_permutation(&lister->order.choices.items[i].operands))
            return true;
    }
    return false;
}

static uint32_t function_around(const Ast *ast, Range range)
{
    uint32_t index = ast->functions.count - 1;
    while (index > 0 && !range_contains(ast->functions.items[index]->range, range))
        index--;
    return index;
}

static Text range_key(const Range *range)
{
    return (Text){(const char *)range, sizeof *range};
}

static bool is_part_of(Range whole, const Operation *operation)
{
    return range_contains(whole, operation->range) && operation->kind != OP_RETURN;
}

static void list_edges(Arena *arena, const Function *function, const Block *block, Steps *lines)
{
    for (uint32_t i = 0; i < block->edges.count; i++) {
        const Edge *edge = &block->edges.items[i];
        bool is_branch = edge->kind != EDGE_NEXT;
        const char *text =
            arena_format(arena, "  %s%s-> %s", is_branch ? edge_kind_name(edge->kind) : "",
                         is_branch ? " " : "", function->blocks.items[edge->to].id);
        VECTOR_PUSH(arena, lines, (Step){text, NO_INDEX});
    }
}

// With `ite`, `&&` or `||` not every operation runs, so the edges and blocks are listed too.
// `computed` gets the index of the last operation for each range.
static Steps list_operations(Lister *lister, Trial *trial, Table *computed)
{
    Range whole = lister->result.expression->range;
    Function *function =
        trial->cfg->functions.items[function_around(lister->series.search->ast, whole)];
    Steps operations = {0};
    step_names_begin_listing(&lister->names, lister->series.search->ast);
    const Block *listed = NULL;
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = &function->blocks.items[b];
        for (uint32_t i = 0; i < block->operations.count; i++) {
            const Operation *operation = block->operations.items[i];
            if (!is_part_of(whole, operation))
                continue;
            if (listed && listed != block) {
                list_edges(lister->arena, function, listed, &operations);
                VECTOR_PUSH(lister->arena, &operations,
                            (Step){arena_format(lister->arena, "%s:", block->id), NO_INDEX});
            }
            listed = block;
            uint32_t number = step_names_take(&lister->names, function, operation);
            Buffer text = {0};
            operation_write(&text, trial->cfg, function, operation);
            *table_at(&trial->arena, computed, range_key(&operation->range)) = operations.count;
            *table_at(&trial->arena, computed, range_key(&operation->store_range)) =
                operations.count;
            VECTOR_PUSH(lister->arena, &operations,
                        (Step){buffer_finish(&text, lister->arena).bytes, number});
        }
    }
    return operations;
}

static void label_tree(Lister *lister, Steps operations, const Table *computed)
{
    for (uint32_t i = 0; i < lister->result.tree.count; i++) {
        TreeNode *tree = &lister->result.tree.items[i];
        const AstNode *node = tree->node;
        uint32_t operation = table_get(computed, range_key(&node->range));
        bool has_one = node->kind != AST_CONSTANT && node->kind != AST_NAME &&
                       node->kind != AST_AND && node->kind != AST_OR;
        if (has_one && operation < operations.count)
            tree->step = operations.items[operation];
    }
}

typedef struct {
    const Trial *trial;
    Range expression;
    uint32_t acting_frame; // counted from 1; 0 until the expression acts
    Buffer value;
} ValueWatch;

// The value is on top of the stack when a store is about to take it, or else once the operation has
// acted and its frame goes on.
static bool watch_for_value(void *context, const Vm *vm)
{
    ValueWatch *watch = context;
    if (watch->value.length > 0)
        return true;
    FrameView frame = vm_frame(vm, vm_frame_count(vm) - 1);
    const Instruction *instruction = &frame.code->instructions.items[frame.offset];
    const Operation *operation = trial_operation(watch->trial, &frame);
    bool has_acted = watch->acting_frame == vm_frame_count(vm);
    bool acts = operation && frame.offset == frame.code->sites.items[instruction->site].action &&
                (range_equals(operation->range, watch->expression) ||
                 range_equals(operation->store_range, watch->expression));
    if (has_acted || (acts && opcode_info(instruction->opcode)->pushes == 0))
        value_describe(&watch->value, vm, frame.stack[frame.stack_depth - 1], LONGEST_VALUE);
    else if (acts && watch->acting_frame == 0)
        watch->acting_frame = vm_frame_count(vm);
    return true;
}

static uint32_t find_outcome(const Exploration *exploration, const Trial *trial)
{
    for (uint32_t i = 0; i < exploration->outcomes.count; i++) {
        const OrderOutcome *outcome = &exploration->outcomes.items[i];
        if (run_end_status(outcome->end) == run_end_status(trial->end) &&
            text_equals(outcome->output, buffer_text(&trial->output)))
            return i;
    }
    return NO_INDEX;
}

// NULL for a choice that `--order` holds still outside the expression.
static const AstNode *operation_of_choice(const ExpressionOrders *orders, const OrderChoice *choice)
{
    for (uint32_t i = 0; i < orders->tree.count; i++) {
        const AstNode *node = orders->tree.items[i].node;
        if (position_compare(node->at, choice->at) == 0 &&
            ordered_operand_count(node) == choice->operands.count)
            return node;
    }
    return NULL;
}

// Constants have no turn that could be seen. Where two operands read alike, such as those of
// `f() + f()`, the numbers of the operations tell which is which.
static const char *describe_turns(Lister *lister, const AstNode *node, const OrderChoice *choice)
{
    Names quotes = {0};
    for (uint32_t turn = 0; turn < choice->operands.count; turn++) {
        const AstNode *operand = ordered_operand(node, choice->operands.items[turn]);
        if (operand->kind != AST_CONSTANT)
            VECTOR_PUSH(&lister->scratch, &quotes,
                        quote_expression(&lister->scratch, lister->series.search->ast->sources,
                                         operand->range));
    }
    Buffer words = {0};
    for (uint32_t i = 0; i < quotes.count; i++) {
        const char *before_last = quotes.count == 2 ? " before " : ", then ";
        if (i > 0)
            buffer_add_string(&words, i + 1 == quotes.count ? before_last : ", ");
        buffer_add_string(&words, quotes.items[i]);
    }
    return buffer_finish(&words, lister->arena).bytes;
}

static void add_sequence(Lister *lister, Trial *trial, Steps operations)
{
    ValueWatch watch = {.trial = trial, .expression = lister->result.expression->range};
    trial_run(trial, &(Observer){.context = &watch, .instruction = watch_for_value});
    Sequence sequence = {.steps = operations,
                         .outcome = find_outcome(&lister->result.exploration, trial)};
    if (watch.value.length > 0)
        sequence.value = buffer_finish(&watch.value, lister->arena).bytes;
    for (uint32_t i = 0; i < lister->order.choices.count; i++) {
        const OrderChoice *choice = &lister->order.choices.items[i];
        if (order_choice_is_left_to_right(choice))
            continue;
        VECTOR_PUSH(lister->arena, &sequence.order_values,
                    order_choice_text(lister->arena, choice));
        const AstNode *node = operation_of_choice(&lister->result, choice);
        if (node)
            VECTOR_PUSH(lister->arena, &sequence.turns, describe_turns(lister, node, choice));
    }
    VECTOR_PUSH(lister->arena, &lister->result.sequences, sequence);
}

static bool is_new_listing(Lister *lister, Steps operations)
{
    Buffer listing = {0};
    for (uint32_t i = 0; i < operations.count; i++)
        buffer_format(&listing, "%s\n", operations.items[i].text);
    uint32_t *seen = table_at(&lister->scratch, &lister->listings, buffer_text(&listing));
    buffer_free(&listing);
    bool is_new = *seen == NO_INDEX;
    *seen = 0;
    return is_new;
}

// False if the order gives a new sequence and there is no room for it.
static bool try_order(Lister *lister)
{
    Trial trial;
    Table computed = {0};
    trial_prepare(&trial, &lister->series, &lister->order);
    Steps operations = list_operations(lister, &trial, &computed);
    if (lister->result.sequences.count == 0)
        label_tree(lister, operations, &computed);
    bool is_new = is_new_listing(lister, operations);
    bool has_room =
        lister->result.sequences.count < MOST_SEQUENCES && series_has_time(&lister->series);
    if (is_new && has_room)
        add_sequence(lister, &trial, operations);
    trial_free(&trial);
    return has_room || !is_new;
}

ExpressionOrders explore_expression(Arena *arena, const OrderSearch *search)
{
    Lister lister = {.arena = arena, .series.search = search, .result.expression = search->within};
    lister.names.arena = &lister.scratch;
    lister.result.exploration = explore_orders_on(arena, &lister.series);
    lister.series.endless_steps = 0; // the listing gets as much time as the search
    for (uint32_t i = 0; search->held && i < search->held->choices.count; i++)
        VECTOR_PUSH(&lister.scratch, &lister.order.choices, search->held->choices.items[i]);
    lister.first_varied = lister.order.choices.count;
    add_to_tree(&lister, search->within, NO_INDEX, 0);

    uint64_t most_tried = MOST_ORDERS_TRIED / (1 + lister.result.tree.count / 20) + 1;
    for (uint64_t tried = 0;
         tried < most_tried && !lister.result.has_all_sequences && try_order(&lister); tried++)
        lister.result.has_all_sequences = !next_order(&lister);
    buffer_free(&lister.series.input);
    arena_free(&lister.scratch);
    return lister.result;
}
