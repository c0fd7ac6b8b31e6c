// `switch`. The code goes on with the arm that the program takes now, and the others become exits.
#include <stdlib.h>

#include "vm/jit/compiler.h"

enum {
    MOST_CASES = 256,
    FEW_CASES = 4, // so many are compared one by one
};

// ---- Jump tables ----

// Each int from the lowest case to the highest has a row, which is one jump. Only the first row
// for an arm leads to it, and the others lead to that row, so the arm is compiled once.
static void jump_through_table(Jit *jit, const JumpTable *jumps, uint32_t taken)
{
    Assembler *a = &jit->code;
    Register value = load_register(jit, jit->first);
    emit_int_operator(a, OPERATOR_SUB, SCRATCH, value, immediate(jumps->lowest));
    // One more row, the last, is for all other ints.
    emit_move(a, in(SECOND_SCRATCH), immediate(jumps->dense_count));
    emit_compare(a, in(SCRATCH), in(SECOND_SCRATCH));
    emit_move_if(a, IF_ABOVE, SCRATCH, SECOND_SCRATCH);
    CodeAddress rows = emit_jump_to_row(a);
    for (uint32_t row = 0; row <= jumps->dense_count; row++) {
        uint32_t target = row < jumps->dense_count ? jumps->dense[row] : jumps->default_target;
        uint32_t first = 0;
        while (first < row && jumps->dense[first] != target)
            first++;
        if (target == taken)
            emit_jump(a, ALWAYS, rows + (jumps->dense_count + 1) * ROW_SIZE);
        else if (first < row)
            emit_jump(a, ALWAYS, rows + first * ROW_SIZE);
        else
            branch_off(jit, ALWAYS, target);
    }
}

// ---- Binary search ----

typedef struct {
    int64_t key;
    uint32_t target;
} Case;

typedef struct {
    Register key;
    uint32_t taken;
    CodeAddress hits[MOST_CASES], misses[MOST_CASES]; // the jumps to `taken`, and to the default
    uint32_t hit_count, miss_count;
} Search;

static int compare_cases(const void *first, const void *second)
{
    const Case *a = first, *b = second;
    return (a->key > b->key) - (a->key < b->key);
}

static void emit_search(Jit *jit, Search *search, const Case *cases, uint32_t count)
{
    Assembler *a = &jit->code;
    if (count > FEW_CASES) {
        uint32_t half = count / 2;
        emit_compare(a, in(search->key), immediate(cases[half].key));
        CodeAddress if_upper = emit_jump(a, IF_NOT_LESS, 0);
        emit_search(jit, search, cases, half);
        redirect_jump(a, if_upper, a->here);
        emit_search(jit, search, cases + half, count - half);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        emit_compare(a, in(search->key), immediate(cases[i].key));
        if (cases[i].target == search->taken)
            search->hits[search->hit_count++] = emit_jump(a, IF_EQUAL, 0);
        else
            branch_off(jit, IF_EQUAL, cases[i].target);
    }
    search->misses[search->miss_count++] = emit_jump(a, ALWAYS, 0);
}

// An int is its own key. For any other value a helper finds the target, and that is the key.
static void search_cases(Jit *jit, const JumpTable *jumps, uint32_t taken, bool is_int)
{
    const Routine *routine = jit->context.activation->routine;
    const SwitchTable *table = &routine->code->tables.items[jit->instruction->a];
    if (!is_int) {
        call_helper(jit, help_switch, jit->first, routine->index, jit->instruction->a);
        learn_tag(jit, jit->first, TAG_INT);
    }
    Case cases[MOST_CASES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < table->cases.count; i++) {
        Value value = jit->vm->program.constants[table->cases.items[i].constant];
        uint32_t target = jump_table_target(jumps, value);
        if ((!is_int || value.tag == TAG_INT) && target != jumps->default_target)
            cases[count++] = (Case){is_int ? value.as.integer : target, target};
    }
    qsort(cases, count, sizeof *cases, compare_cases);

    Assembler *a = &jit->code;
    Search search = {.key = load_register(jit, jit->first), .taken = taken};
    emit_search(jit, &search, cases, count);
    retract_jump(a); // the last miss falls through
    for (uint32_t i = 0; i + 1 < search.miss_count; i++)
        redirect_jump(a, search.misses[i], a->here);
    if (taken != jumps->default_target)
        branch_off(jit, ALWAYS, jumps->default_target);
    for (uint32_t i = 0; i < search.hit_count; i++)
        redirect_jump(a, search.hits[i], a->here);
}

// ---- Choosing ----

Translation translate_switch(Jit *jit)
{
    const Routine *routine = jit->context.activation->routine;
    const JumpTable *jumps = &routine->tables[jit->instruction->a];
    if (routine->code->tables.items[jit->instruction->a].cases.count > MOST_CASES)
        return UNTRANSLATED;
    uint32_t taken = jump_table_target(jumps, actual_value(jit, jit->first));
    bool is_int = guard_tag(jit, jit->first) == TAG_INT;
    if (is_int && jumps->dense_count > FEW_CASES)
        jump_through_table(jit, jumps, taken);
    else
        search_cases(jit, jumps, taken, is_int);
    take_step(jit);
    go_to(jit, taken);
    return TRANSFERRED;
}
