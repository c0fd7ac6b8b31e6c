#include "cfg/opt/edit.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// ---- Values -------------------------------------------------------------------------------------

Operand as_operand(uint32_t variable)
{
    return (Operand){OPERAND_VARIABLE, .index = variable};
}

bool same_operand(Operand a, Operand b)
{
    if (a.kind != b.kind)
        return false;
    return a.kind == OPERAND_CONSTANT ? constant_identical(a.constant, b.constant)
                                      : a.index == b.index;
}

bool is_ssa_variable(const Editor *editor, Operand operand)
{
    return operand.kind == OPERAND_VARIABLE &&
           editor->function->variables.items[operand.index].is_ssa;
}

bool is_value(const Editor *editor, Operand operand)
{
    return operand.kind == OPERAND_CONSTANT || operand.kind == OPERAND_FUNCTION ||
           operand.kind == OPERAND_BUILTIN || is_ssa_variable(editor, operand);
}

bool is_in_phi(const Editor *editor, Operand operand)
{
    return operand.kind == OPERAND_VARIABLE && editor->facts.items[operand.index].phi_count > 0;
}

Types types_of(const Editor *editor, Operand operand)
{
    return operand.kind == OPERAND_VARIABLE ? editor->facts.items[operand.index].types
                                            : literal_types(operand);
}

// The number that the whole text is, or 0. Nine digits always fit.
static uint32_t small_number(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits <= 9 && !text[digits] ? (uint32_t)strtoul(text, NULL, 10) : 0;
}

size_t unversioned_length(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && dot > name && small_number(dot + 1) ? (size_t)(dot - name) : strlen(name);
}

Text source_name(const Editor *editor, uint32_t variable)
{
    const char *name = editor->function->variables.items[variable].name;
    return (Text){name, unversioned_length(name)};
}

static uint32_t *last_version(Editor *editor, const char *name)
{
    uint32_t *last =
        table_at(editor->scratch, &editor->last_versions, (Text){name, unversioned_length(name)});
    *last = *last == NO_INDEX ? 0 : *last;
    return last;
}

uint32_t edit_add_variable(Editor *editor, Variable like, Types types)
{
    Function *function = editor->function;
    for (uint32_t i = editor->last_versions.count ? 0 : function->variables.count; i-- > 0;) {
        const char *name = function->variables.items[i].name;
        const char *suffix = name + unversioned_length(name);
        if (*suffix && small_number(suffix + 1) > *last_version(editor, name))
            *last_version(editor, name) = small_number(suffix + 1);
    }
    uint32_t version = ++*last_version(editor, like.name);
    like.name = arena_format(editor->arena, "%.*s.%" PRIu32, (int)unversioned_length(like.name),
                             like.name, version);
    like.kind = like.kind == VARIABLE_TEMPORARY ? like.kind : VARIABLE_LOCAL;
    like.is_ssa = true;
    like.is_file_level = false;
    VECTOR_PUSH(editor->arena, &function->variables, like);
    VECTOR_PUSH(editor->scratch, &editor->facts, (VariableFacts){.types = types});
    return function->variables.count - 1;
}

void edit_replace(Editor *editor, uint32_t variable, Operand value)
{
    editor->facts.items[variable].replacement = edit_resolve(editor, value);
}

static Operand *replacement_of(const Editor *editor, Operand operand)
{
    if (operand.kind != OPERAND_VARIABLE)
        return NULL;
    Operand *replacement = &editor->facts.items[operand.index].replacement;
    return replacement->kind == OPERAND_NONE ? NULL : replacement;
}

// A chain of replacements is shortened, so that it is followed only once.
Operand edit_resolve(Editor *editor, Operand operand)
{
    Operand last = operand;
    while (replacement_of(editor, last))
        last = *replacement_of(editor, last);
    last.range = operand.range;
    for (Operand *link; (link = replacement_of(editor, operand));) {
        operand = *link;
        *link = last;
    }
    return last;
}

// ---- Operations ---------------------------------------------------------------------------------

// A phi's lists grow by doubling, so their room follows from their length.
static uint32_t phi_room(uint32_t count)
{
    uint32_t room = 2;
    while (room < count)
        room *= 2;
    return room;
}

static void move_operands(Arena *arena, Operation *operation, uint32_t room)
{
    Operation old = *operation;
    operation->operands = ARENA_ARRAY(arena, Operand, room);
    operation->from = old.kind == OP_PHI ? ARENA_ARRAY(arena, uint32_t, room) : NULL;
    for (uint32_t i = 0; i < old.operand_count; i++) {
        operation->operands[i] = old.operands[i];
        if (operation->from)
            operation->from[i] = old.from[i];
    }
}

Operation *operation_copy(Arena *arena, const Operation *operation)
{
    Operation *copy = arena_copy(arena, operation, sizeof *operation);
    uint32_t count = operation->operand_count;
    move_operands(arena, copy, operation->kind == OP_PHI ? phi_room(count) : count);
    return copy;
}

static Operation *new_operation(Editor *editor, OperationKind kind, Operand result, uint32_t scope)
{
    Range nowhere = {.file = editor->function->range.file};
    return operation_copy(editor->arena, &(Operation){.kind = kind,
                                                      .result = result,
                                                      .is_implicit = true,
                                                      .scope = scope,
                                                      .range = nowhere,
                                                      .store_range = nowhere});
}

static void make_copy_of(Editor *editor, Operation *operation, Operand source)
{
    operation->kind = OP_COPY;
    operation->op = OPERATOR_NONE;
    operation->name = NULL;
    operation->operand_count = 1;
    operation->operands = arena_copy(editor->arena, &source, sizeof source);
}

Operation *edit_new_copy(Editor *editor, Operand result, Operand source, uint32_t scope)
{
    Operation *copy = new_operation(editor, OP_COPY, result, scope);
    make_copy_of(editor, copy, source);
    return copy;
}

Operation *edit_new_phi(Editor *editor, uint32_t result, uint32_t scope)
{
    return new_operation(editor, OP_PHI, as_operand(result), scope);
}

void edit_add_phi_operand(Editor *editor, Operation *phi, uint32_t from, Operand operand)
{
    if (phi->operand_count == phi_room(phi->operand_count))
        move_operands(editor->arena, phi, 2 * phi->operand_count);
    operand.range = phi->range;
    phi->from[phi->operand_count] = from;
    phi->operands[phi->operand_count++] = operand;
}

// If the block ends up empty, it stands for what was removed last.
void edit_remove(Editor *editor, uint32_t block, uint32_t index)
{
    Block *owner = edit_block(editor, block);
    owner->scope = owner->operations.items[index]->scope;
    owner->range = owner->operations.items[index]->range;
    owner->operations.items[index] = NULL;
}

void edit_give_result(Editor *editor, uint32_t block, uint32_t index, Operand value)
{
    Operation *operation = edit_block(editor, block)->operations.items[index];
    bool is_replaced = is_ssa_variable(editor, operation->result) &&
                       (operation->kind == OP_PHI || !is_in_phi(editor, operation->result) ||
                        !is_in_phi(editor, value));
    if (is_replaced)
        edit_replace(editor, operation->result.index, value);
    if (is_replaced || operation->result.kind == OPERAND_NONE) {
        edit_remove(editor, block, index);
    } else {
        value.range = operation->range;
        make_copy_of(editor, operation, value);
    }
}

// ---- Blocks and edges ---------------------------------------------------------------------------

Block *edit_block(const Editor *editor, uint32_t block)
{
    return &editor->function->blocks.items[block];
}

uint32_t scope_at_start(const Block *block)
{
    for (uint32_t i = 0; i < block->operations.count; i++) {
        if (block->operations.items[i])
            return block->operations.items[i]->scope;
    }
    return block->scope;
}

bool is_new_block(const Editor *editor, const Block *block)
{
    return editor->next_block_number > editor->first_new_block_number && block->id[0] == 'B' &&
           small_number(block->id + 1) >= editor->first_new_block_number;
}

uint32_t edit_add_block(Editor *editor, uint32_t after, uint32_t scope)
{
    uint32_t index = editor->function->blocks.count, following = editor->following.items[after];
    Block block = {.id = arena_format(editor->arena, "B%" PRIu32, editor->next_block_number++),
                   .is_reachable = true,
                   .range.file = editor->function->range.file,
                   .scope = scope};
    VECTOR_PUSH(editor->arena, &editor->function->blocks, block);
    VECTOR_PUSH(editor->scratch, &editor->following, following);
    editor->following.items[after] = index;
    return index;
}

void edit_jump(Editor *editor, uint32_t from, uint32_t to)
{
    Block *block = edit_block(editor, from);
    block->edges.count = 0;
    VECTOR_PUSH(editor->arena, &block->edges, (Edge){.kind = EDGE_NEXT, .to = to});
}

bool has_edge_to(const Block *block, uint32_t to)
{
    for (uint32_t i = 0; i < block->edges.count; i++) {
        if (block->edges.items[i].to == to)
            return true;
    }
    return false;
}

void edit_redirect(Editor *editor, uint32_t from, uint32_t old_target, uint32_t new_target)
{
    const Block *block = edit_block(editor, from);
    for (uint32_t i = 0; i < block->edges.count; i++) {
        if (block->edges.items[i].to == old_target)
            block->edges.items[i].to = new_target;
    }
}

void edit_keep_only_edge(Editor *editor, uint32_t block, uint32_t edge)
{
    edit_remove(editor, block, edit_block(editor, block)->operations.count - 1);
    edit_jump(editor, block, edit_block(editor, block)->edges.items[edge].to);
}

void edit_share_phi_operands(Editor *editor, uint32_t block, uint32_t from, uint32_t other)
{
    const Block *target = edit_block(editor, block);
    for (uint32_t i = 0; i < target->operations.count; i++) {
        Operation *phi = target->operations.items[i];
        if (phi && phi->kind != OP_PHI)
            break;
        if (!phi)
            continue;
        Operand operand = *phi_operand(phi, from), *known = phi_operand(phi, other);
        if (known)
            *known = operand;
        else
            edit_add_phi_operand(editor, phi, other, operand);
    }
}

static void copy_edges(Editor *editor, uint32_t from, uint32_t to)
{
    const Block *source = edit_block(editor, from);
    Block *target = edit_block(editor, to);
    target->edges.count = 0;
    for (uint32_t i = 0; i < source->edges.count; i++) {
        VECTOR_PUSH(editor->arena, &target->edges, source->edges.items[i]);
        edit_share_phi_operands(editor, source->edges.items[i].to, from, to);
    }
}

void edit_move_edges(Editor *editor, uint32_t from, uint32_t to)
{
    copy_edges(editor, from, to);
    edit_block(editor, from)->edges.count = 0;
}

// It stands where control passes anyway: before its target, or else at the end of the loop.
uint32_t edit_split_edge(Editor *editor, uint32_t from, uint32_t to)
{
    uint32_t between =
        edit_add_block(editor, from < to ? to - 1 : from, scope_at_start(edit_block(editor, to)));
    edit_jump(editor, between, to);
    edit_share_phi_operands(editor, to, from, between);
    edit_redirect(editor, from, to, between);
    return between;
}

uint32_t edit_copy_block_for(Editor *editor, uint32_t from, uint32_t block)
{
    uint32_t copy = edit_add_block(editor, from, scope_at_start(edit_block(editor, block)));
    const Block *original = edit_block(editor, block);
    for (uint32_t i = 0; i < original->operations.count; i++) {
        const Operation *operation = original->operations.items[i];
        if (!operation)
            continue;
        Operation *twin;
        if (operation->kind == OP_PHI) {
            twin = edit_new_phi(editor, operation->result.index, operation->scope);
            edit_add_phi_operand(editor, twin, from, *phi_operand(operation, from));
        } else {
            twin = operation_copy(editor->arena, operation);
        }
        VECTOR_PUSH(editor->arena, &edit_block(editor, copy)->operations, twin);
        if (is_ssa_variable(editor, operation->result)) {
            editor->function->variables.items[operation->result.index].is_ssa = false;
            editor->facts.items[operation->result.index].needs_versions = true;
        }
    }
    copy_edges(editor, block, copy);
    edit_redirect(editor, from, block, copy);
    return copy;
}

static void add_mention(const Editor *editor, Mentions *mentions, Operand operand, Mention mention)
{
    if (operand.kind == OPERAND_VARIABLE)
        VECTOR_PUSH(editor->scratch, &mentions[operand.index], mention);
}

Mentions *edit_mentions(const Editor *editor)
{
    const Function *function = editor->function;
    Mentions *mentions = ARENA_ARRAY(editor->scratch, Mentions, function->variables.count);
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = edit_block(editor, b);
        Mention use = {b, 0, true, NO_INDEX}, store = {b, 0, false, NO_INDEX};
        for (uint32_t i = 0; i < block->operations.count; i++) {
            const Operation *operation = block->operations.items[i];
            for (uint32_t k = 0; operation->kind != OP_PHI && k < operation->operand_count; k++)
                add_mention(editor, mentions, operation->operands[k], use);
            add_mention(editor, mentions, operation->result, store);
        }
        for (uint32_t e = 0; e < block->edges.count; e++) {
            const Block *target = edit_block(editor, block->edges.items[e].to);
            for (uint32_t i = 0; block_has_phi_at(target, i); i++)
                add_mention(editor, mentions, *phi_operand(target->operations.items[i], b), use);
        }
    }
    return mentions;
}

// ---- Opening and closing ------------------------------------------------------------------------

static bool shows_lifetime(const Operation *operation)
{
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        Operand operand = operation->operands[i];
        if (operand.kind == OPERAND_BUILTIN &&
            (operand.index == BUILTIN_WEAK || operand.index == BUILTIN_FREE))
            return true;
    }
    return false;
}

static bool shows_lifetimes(const Cfg *cfg)
{
    bool shows = false;
    for (uint32_t c = 0; c < cfg->classes.count; c++)
        shows |= members_find(&cfg->classes.items[c].methods, "finalize") != NO_INDEX;
    for (uint32_t f = 0; f < cfg->functions.count; f++) {
        const Function *function = cfg->functions.items[f];
        for (uint32_t b = 0; b < function->blocks.count; b++) {
            const Block *block = &function->blocks.items[b];
            for (uint32_t i = 0; block->is_reachable && i < block->operations.count; i++)
                shows |= shows_lifetime(block->operations.items[i]);
        }
    }
    return shows;
}

static void open_function(Editor *editor, const Types *types)
{
    const Function *function = editor->function;
    for (uint32_t i = 0; i < function->variables.count; i++)
        VECTOR_PUSH(editor->scratch, &editor->facts, (VariableFacts){.types = types[i]});
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = edit_block(editor, b);
        VECTOR_PUSH(editor->scratch, &editor->following,
                    b + 1 < function->blocks.count ? b + 1 : NO_INDEX);
        if (block->id[0] == 'B' && small_number(block->id + 1) >= editor->next_block_number)
            editor->next_block_number = small_number(block->id + 1) + 1;
        // A phi that was read from a file has no room to grow.
        for (uint32_t i = 0; block_has_phi_at(block, i); i++) {
            if (!is_ssa_variable(editor, block->operations.items[i]->result))
                block->operations.items[i] =
                    operation_copy(editor->arena, block->operations.items[i]);
        }
    }
    editor->first_new_block_number = editor->next_block_number;
    edit_refresh(editor);
}

Editor *edit_open(Arena *arena, Arena *scratch, Cfg *cfg, Remarks *remarks)
{
    Editor *editors = ARENA_ARRAY(scratch, Editor, cfg->functions.count);
    const FunctionTypes *types = find_types(scratch, cfg);
    bool shows = shows_lifetimes(cfg);
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        editors[i] = (Editor){.arena = arena,
                              .scratch = scratch,
                              .cfg = cfg,
                              .all = editors,
                              .index = i,
                              .function = cfg->functions.items[i],
                              .shows_lifetimes = shows,
                              .remarks = remarks};
        open_function(&editors[i], types[i].variables);
    }
    return editors;
}

static void renumber(Operand *operand, const uint32_t *numbers)
{
    if (operand->kind == OPERAND_VARIABLE)
        operand->index = numbers[operand->index];
}

// Drops the variables that nothing mentions any more.
void edit_close(Editor *editor)
{
    Function *function = editor->function;
    uint32_t *numbers = ARENA_ARRAY(editor->scratch, uint32_t, function->variables.count), kept = 0;
    for (uint32_t i = 0; i < function->variables.count; i++) {
        const VariableFacts *facts = &editor->facts.items[i];
        numbers[i] = kept;
        if (i < function->parameter_count + function->capture_count || facts->definition ||
            facts->use_count > 0)
            function->variables.items[kept++] = function->variables.items[i];
    }
    if (kept == function->variables.count)
        return;
    function->variables.count = kept;
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = edit_block(editor, b);
        for (uint32_t i = 0; i < block->operations.count; i++) {
            Operation *operation = block->operations.items[i];
            for (uint32_t k = 0; k < operation->operand_count; k++)
                renumber(&operation->operands[k], numbers);
            renumber(&operation->result, numbers);
        }
    }
}
