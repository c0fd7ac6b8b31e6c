// Value numbering (Briggs, Cooper and Simpson, Value Numbering, 1997). In SSA form a variable is
// its own value number, so two operations with the same operator and operands give the same value.
// A table holds those seen so far. An entry counts within its block or, over the dominator tree,
// wherever its block dominates.
//
// Even an operation that can fail need not be repeated, since the first would have ended the run.
// One that reads memory has in its key the time when that part of memory last changed.
#include "cfg/opt/edit.h"

typedef struct {
    uint32_t changed_at[MEMORY_PART_COUNT];
} MemoryState;

typedef struct {
    uint32_t block;
    const Operation *operation;
    MemoryState memory; // of the parts that it read
} Computed;

typedef struct {
    Editor *editor;
    const DominatorTree *tree;
    bool is_local;
    const bool *stays; // of each variable: the copy that stores it
    Table latest;      // by key, an index into `computed`
    VECTOR(Computed) computed;
    Buffer key;
    uint32_t clock;
} Numbering;

// ---- Algebra ------------------------------------------------------------------------------------

// `x op constant` is x, or else the constant, where x has one of these types.
static const struct {
    Operator op;
    int constant;
    bool commutes, gives_x;
    Types types;
    const char *otherwise; // for a float
} identities[] = {
    {OPERATOR_ADD, 0, true, true, TYPE_INT, "`-0.0 + 0` is 0.0"},
    {OPERATOR_SUB, 0, false, true, TYPE_NUMBER, NULL},
    {OPERATOR_MUL, 1, true, true, TYPE_NUMBER, NULL},
    {OPERATOR_MUL, 0, true, false, TYPE_INT, "a float times 0 is 0.0, -0.0 or nan"},
    {OPERATOR_DIV, 1, false, true, TYPE_NUMBER, NULL},
    {OPERATOR_OR, 0, true, true, TYPE_INT, NULL},
    {OPERATOR_XOR, 0, true, true, TYPE_INT, NULL},
    {OPERATOR_AND, 0, true, false, TYPE_INT, NULL},
};

static bool is_int(Operand operand, int value)
{
    return operand.kind == OPERAND_CONSTANT && operand.constant.kind == CONSTANT_INT &&
           operand.constant.integer == value;
}

static bool apply_identity(Editor *editor, uint32_t block, uint32_t index, Behaviour behaviour)
{
    const Operation *operation = edit_block(editor, block)->operations.items[index];
    for (size_t i = 0; operation->kind == OP_BINARY && i < COUNT_OF(identities); i++) {
        bool is_first =
            identities[i].commutes && is_int(operation->operands[0], identities[i].constant);
        Operand x = operation->operands[is_first], constant = operation->operands[!is_first];
        if (operation->op != identities[i].op || !is_int(constant, identities[i].constant) ||
            !is_value(editor, x))
            continue;
        Operand value = identities[i].gives_x ? x : constant;
        const char *text = operation_text(editor, operation);
        if (types_within(types_of(editor, x), identities[i].types)) {
            explain_change(editor, block, operation, "`%s` is just `%s`, as for every %s", text,
                           operand_text(editor, value), types_name(identities[i].types));
            edit_give_result(editor, block, index, value);
            return true;
        }
        explain_refusal(editor, block, operation, "`%s` is not just `%s`: %s", text,
                        operand_text(editor, value),
                        behaviour.can_fail ? obstacle_text(editor, operation)
                                           : identities[i].otherwise);
    }
    return false;
}

// ---- Keys ---------------------------------------------------------------------------------------

static void add_operand(Buffer *key, Operand operand)
{
    uint32_t words[] = {operand.kind, operand.kind == OPERAND_CONSTANT ? 0 : operand.index};
    buffer_add(key, (Text){(const char *)words, sizeof words});
    if (operand.kind == OPERAND_CONSTANT)
        constant_write(key, operand.constant);
}

// `+` also joins strings and lists, where the order matters.
static bool commutes(const Editor *editor, const Operation *operation)
{
    Operator op = operation->op;
    if (op == OPERATOR_ADD)
        return types_within(types_of(editor, operation->operands[0]), TYPE_NUMBER) ||
               types_within(types_of(editor, operation->operands[1]), TYPE_NUMBER);
    return op == OPERATOR_MUL || op == OPERATOR_AND || op == OPERATOR_OR || op == OPERATOR_XOR ||
           op == OPERATOR_EQ || op == OPERATOR_NE;
}

static bool is_in_order(Operand a, Operand b)
{
    return a.kind != b.kind ? a.kind > b.kind : a.kind == OPERAND_CONSTANT || a.index <= b.index;
}

// Phis are alike only within one block.
static Text key_of(Numbering *numbering, uint32_t block, const Operation *operation)
{
    Buffer *key = &numbering->key;
    uint32_t words[] = {operation->kind, operation->op, operation->kind == OP_PHI ? block : 0,
                        operation->kind == OP_CLOSURE ? operation->target : 0};
    buffer_clear(key);
    buffer_add(key, (Text){(const char *)words, sizeof words});
    const Operand *operands = operation->operands;
    bool swaps = commutes(numbering->editor, operation) && !is_in_order(operands[0], operands[1]);
    for (uint32_t i = 0; i < operation->operand_count; i++)
        add_operand(key, operands[swaps ? 1 - i : i]);
    buffer_add_string(key, operation->name ? operation->name : "");
    return buffer_text(key);
}

// ---- Numbering ----------------------------------------------------------------------------------

// NULL where the earlier operation's result can be used.
static const char *why_not_reused(const Editor *editor, const Computed *earlier,
                                  const Computed *now, Behaviour behaviour)
{
    if (now->operation->kind == OP_PHI &&
        editor->facts.items[now->operation->result.index].phi_count > 1)
        return "a phi costs no step, and the next phi would need a copy that does";
    if (behaviour.makes_object)
        return "each may make a new object, and `==` can tell them apart";
    for (unsigned part = 0; part < MEMORY_PART_COUNT; part++) {
        if ((behaviour.reads >> part & 1) &&
            earlier->memory.changed_at[part] != now->memory.changed_at[part])
            return "it reads memory, which may have changed in between";
    }
    return NULL;
}

static bool is_in_reach(const Numbering *numbering, uint32_t earlier, uint32_t block)
{
    return numbering->is_local ? earlier == block : dominates(numbering->tree, earlier, block);
}

static void look_up(Numbering *numbering, uint32_t index, Computed now, Behaviour behaviour)
{
    Editor *editor = numbering->editor;
    const Operation *operation = now.operation;
    uint32_t *latest =
        table_at(editor->scratch, &numbering->latest, key_of(numbering, now.block, operation));
    if (*latest != NO_INDEX &&
        is_in_reach(numbering, numbering->computed.items[*latest].block, now.block)) {
        const Computed *earlier = &numbering->computed.items[*latest];
        const char *reason = why_not_reused(editor, earlier, &now, behaviour);
        Operand value = earlier->operation->result;
        if (!reason) {
            explain_change(editor, now.block, operation, "`%s` is not repeated: %s has it in `%s`",
                           operation_text(editor, operation), block_id(editor, earlier->block),
                           operand_text(editor, value));
            edit_give_result(editor, now.block, index, value);
            return;
        }
        explain_refusal(editor, now.block, operation, "`%s` cannot reuse `%s`: %s",
                        operation_text(editor, operation), operand_text(editor, value), reason);
    } else if (*latest != NO_INDEX && !numbering->is_local && !behaviour.makes_object) {
        const Computed *elsewhere = &numbering->computed.items[*latest];
        explain_refusal(
            editor, now.block, operation, "`%s` cannot reuse `%s`: %s does not dominate %s",
            operation_text(editor, operation), operand_text(editor, elsewhere->operation->result),
            block_id(editor, elsewhere->block), block_id(editor, now.block));
    }
    if (is_ssa_variable(editor, operation->result)) {
        *latest = numbering->computed.count;
        VECTOR_PUSH(editor->scratch, &numbering->computed, now);
    }
}

static void change_memory(Numbering *numbering, MemoryState *memory, unsigned parts)
{
    for (unsigned part = 0; part < MEMORY_PART_COUNT; part++) {
        if (parts >> part & 1)
            memory->changed_at[part] = ++numbering->clock;
    }
}

static void number_operation(Numbering *numbering, uint32_t block, uint32_t index,
                             MemoryState *memory)
{
    Editor *editor = numbering->editor;
    Operation *operation = edit_block(editor, block)->operations.items[index];
    for (uint32_t k = 0; k < operation->operand_count; k++)
        operation->operands[k] = edit_resolve(editor, operation->operands[k]);
    Behaviour behaviour = behaviour_of(editor, operation);
    // Where its result goes does not matter to what it computes.
    Operation alone = *operation;
    alone.result = (Operand){0};
    Behaviour computing = behaviour_of(editor, &alone);
    bool is_plain_copy = operation->kind == OP_COPY && is_value(editor, operation->operands[0]);
    if (is_plain_copy && is_ssa_variable(editor, operation->result) &&
        !numbering->stays[operation->result.index] &&
        !(is_in_phi(editor, operation->result) && is_in_phi(editor, operation->operands[0]))) {
        explain_change(editor, block, operation, "`%s` is removed: both sides are one value",
                       operation_text(editor, operation));
        edit_give_result(editor, block, index, operation->operands[0]);
    } else if (!is_plain_copy && !computing.acts && !behaviour.holds_lifetime &&
               !apply_identity(editor, block, index, computing)) {
        look_up(numbering, index, (Computed){block, operation, *memory}, computing);
    }
    change_memory(numbering, memory, behaviour.writes);
}

// What is known of memory passes only into a block that has one predecessor.
static void number_function(Editor *editor, bool is_local)
{
    Numbering numbering = {.editor = editor,
                           .tree = dominator_tree(editor->scratch, editor->function, FORWARD),
                           .is_local = is_local,
                           .stays = find_copies_that_stay(editor)};
    MemoryState *at_end = ARENA_ARRAY(editor->scratch, MemoryState, editor->function->blocks.count);
    for (uint32_t n = 0; n < numbering.tree->preorder.count; n++) {
        uint32_t block = numbering.tree->preorder.items[n];
        if (block > 0 && editor->predecessors[block].count == 1)
            at_end[block] = at_end[editor->predecessors[block].items[0]];
        else
            change_memory(&numbering, &at_end[block], MEMORY_ALL);
        for (uint32_t i = 0; i < edit_block(editor, block)->operations.count; i++)
            number_operation(&numbering, block, i, &at_end[block]);
    }
    buffer_free(&numbering.key);
}

void number_local_values(Editor *editor)
{
    number_function(editor, true);
}

void number_values(Editor *editor)
{
    number_function(editor, false);
}
