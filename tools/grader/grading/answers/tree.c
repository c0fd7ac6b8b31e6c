// A tree of dominators is given by each block's parent, by each block's whole set, or by both.
#include <string.h>

#include "tools/grader/grading/answers/table.h"

static bool holds(const AnswerCell *cell, const char *fact)
{
    for (uint32_t i = 0; i < cell->facts.count; i++)
        if (strcmp(cell->facts.items[i], fact) == 0)
            return true;
    return false;
}

typedef struct {
    uint32_t parents, others; // cells that are titled `idom`, and those that are not
    uint32_t with_own_block, with_several;
    uint32_t sets_as_parents; // one is a slip, but more are another notation
} TreeCells;

// Counts the cells, and fills the column of parents from the other one where it can.
static void gather_parents(TableAnswer *answer, const AnalysisTable *table, TreeCells *found)
{
    for (uint32_t b = 0; b < table->function->blocks.count; b++) {
        AnswerCell *parent = answer_cell(answer, table->function_index, b, 0);
        const AnswerCell *other = answer_cell(answer, table->function_index, b, 1);
        const char *own = table->function->blocks.items[b].id;
        found->parents += parent->is_given;
        found->sets_as_parents += parent->facts.count > 1;
        if (!parent->is_given) {
            found->others += other->is_given;
            found->with_own_block += holds(other, own);
            found->with_several += other->facts.count > 1;
            *parent = *other;
        }
        // Some books make the root its own parent.
        if (parent->facts.count == 1 && holds(parent, own))
            parent->facts.count = 0;
    }
}

static AnswerCell with_block(Arena *arena, Names facts, const char *block)
{
    Names all = {0};
    VECTOR_PUSH(arena, &all, block);
    for (uint32_t i = 0; i < facts.count; i++)
        VECTOR_PUSH(arena, &all, facts.items[i]);
    return cell_of(all);
}

// Where both columns are given, a block's set must be its parent's set and the block itself.
static void check_columns_agree(Marks *marks, const TableAnswer *answer, uint32_t f)
{
    const Function *function = answer->task->cfg->functions.items[f];
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        Names parent = answer_cell(answer, f, b, 0)->facts;
        const AnswerCell *set = answer_cell(answer, f, b, 1);
        uint32_t p = parent.count == 1
                         ? table_get(&answer->tables[f].blocks, text_of(parent.items[0]))
                         : NO_INDEX;
        if (!set->is_given || p == NO_INDEX || !answer_cell(answer, f, p, 1)->is_given)
            continue;
        const char *own = function->blocks.items[b].id;
        AnswerCell above =
            with_block(marks->arena, answer_cell(answer, f, p, 1)->facts, parent.items[0]);
        if (!cells_are_equal(with_block(marks->arena, above.facts, own),
                             with_block(marks->arena, set->facts, own)))
            marks_leave_unread(
                marks, 0, text_of(own),
                "has an idom and a whole set that disagree; give only one of the columns");
    }
}

// A root has no parent, so a table of parents is whole without its row.
static void add_roots(TableAnswer *answer, const AnalysisTable *table)
{
    for (uint32_t r = 0; r < table->rows.count; r++)
        if (table->columns.items[0].cells[table->rows.items[r]].count == 0)
            answer_cell(answer, table->function_index, table->rows.items[r], 0)->is_given = true;
}

// Every block is among its own dominators, and only the root can be its own parent.
void tell_sets_from_parents(Marks *marks, TableAnswer *answer)
{
    TreeCells found = {0};
    for (uint32_t f = 0; f < answer->task->cfg->functions.count; f++) {
        if (!answer->task->tables[f])
            continue;
        check_columns_agree(marks, answer, f);
        gather_parents(answer, answer->task->tables[f], &found);
    }
    answer->has_whole_sets = found.parents == 0 && 2 * found.with_own_block > found.others;
    if ((found.with_several > 0 || found.sets_as_parents > 1) && !answer->has_whole_sets)
        marks_leave_unread(
            marks, 0, text_of("idom"),
            "is one block; whole sets need the title `dom`, and each holds its own block too");
    for (uint32_t f = 0; f < answer->task->cfg->functions.count; f++)
        if (answer->task->tables[f] && !answer->has_whole_sets && found.parents + found.others > 0)
            add_roots(answer, answer->task->tables[f]);
}
