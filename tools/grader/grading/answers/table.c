// A cell is worth as many facts as it should hold or does hold, whichever is more, so a missing, a
// wrong and a surplus fact cost alike. That a cell is empty is a fact too.
#include "tools/grader/grading/answers/table.h"

#include <string.h>

#include "base/file.h"
#include "cfg/analysis/dominators.h"
#include "cfg/analysis/sharing.h"
#include "tools/grader/grading/answers/facts.h"
#include "tools/os/folder.h"

// A file of nothing but functions has a top level too, which nobody thinks of.
static bool is_asked_for(const TableTask *task, uint32_t function)
{
    if (task->function != NO_INDEX)
        return task->function == function;
    const Function *top = task->cfg->functions.items[0];
    const Block *entry = &top->blocks.items[0];
    bool is_empty = entry->operations.count == 1 && entry->edges.count == 0;
    return function > 0 || !is_empty || task->cfg->functions.count == 1;
}

TableTask table_task(Arena *arena, const Cfg *cfg, const Analysis *analysis, uint32_t function)
{
    TableTask task = {cfg, analysis, function,
                      .tables = ARENA_ARRAY(arena, const AnalysisTable *, cfg->functions.count)};
    Analyzer analyzer = {.arena = arena, .cfg = cfg};
    for (uint32_t f = cfg->functions.count; f-- > 0;) {
        if (!is_asked_for(&task, f))
            continue;
        task.first = task.tables[f] = analyze(&analyzer, analysis, f, false);
        // A tree's second column, `children`, only repeats its first.
        task.column_count = task.first->tree ? 1 : task.first->columns.count;
    }
    task.sharing = analyzer.sharing ? analyzer.sharing : find_sharing(arena, cfg);
    return task;
}

TableAnswer table_answer(Arena *arena, const TableTask *task)
{
    TableAnswer answer = {task, ARENA_ARRAY(arena, GivenTable, task->cfg->functions.count), false};
    for (uint32_t f = 0; f < task->cfg->functions.count; f++) {
        const Function *function = task->cfg->functions.items[f];
        GivenTable *given = &answer.tables[f];
        given->cells = ARENA_ARRAY(arena, AnswerCell,
                                   (size_t)function->blocks.count * (task->column_count + 1));
        for (uint32_t b = 0; b < function->blocks.count; b++)
            *table_at(arena, &given->blocks, text_of(function->blocks.items[b].id)) = b;
    }
    return answer;
}

AnswerCell *answer_cell(const TableAnswer *answer, uint32_t function, uint32_t block,
                        uint32_t column)
{
    return &answer->tables[function].cells[block * (answer->task->column_count + 1) + column];
}

AnswerCell cell_of(Names facts)
{
    sort_names(&facts);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < facts.count; i++)
        if (kept == 0 || strcmp(facts.items[i], facts.items[kept - 1]) != 0)
            facts.items[kept++] = facts.items[i];
    facts.count = kept;
    return (AnswerCell){true, facts};
}

static uint32_t count_common(Names a, Names b)
{
    uint32_t common = 0;
    for (uint32_t i = 0, k = 0; i < a.count && k < b.count;) {
        int order = strcmp(a.items[i], b.items[k]);
        common += order == 0;
        i += order <= 0;
        k += order >= 0;
    }
    return common;
}

bool cells_are_equal(AnswerCell a, AnswerCell b)
{
    return a.facts.count == b.facts.count && count_common(a.facts, b.facts) == a.facts.count;
}

static AnswerCell right_cell(Arena *arena, const Column *column, uint32_t block)
{
    Names facts = {0};
    for (uint32_t i = 0; i < column->cells[block].count; i++)
        VECTOR_PUSH(arena, &facts,
                    fact_key(arena, fact_name(arena, column, column->cells[block].items[i])));
    return cell_of(facts);
}

// A block's dominators are those on its way up the tree.
static AnswerCell right_dominators(Arena *arena, const AnalysisTable *table, uint32_t block)
{
    Names facts = {0};
    for (; block < table->function->blocks.count; block = table->tree->parents[block])
        VECTOR_PUSH(arena, &facts, table->function->blocks.items[block].id);
    return cell_of(facts);
}

static void write_cell(Buffer *row, const char *title, bool is_set, AnswerCell cell)
{
    buffer_format(row, "%s%s %s", row->length ? ", " : "", title, is_set ? "{" : "");
    for (uint32_t i = 0; i < cell.facts.count; i++)
        buffer_format(row, "%s%s", i ? ", " : "", cell.facts.items[i]);
    if (is_set || cell.facts.count == 0)
        buffer_add_string(row, is_set ? "}" : "-");
}

typedef struct {
    Marks *marks;
    const TableAnswer *answer;
    uint32_t missing_cells;
    uint32_t right_in_filled_cells;
} Tally;

static bool count_facts(Tally *tally, AnswerCell right, AnswerCell given)
{
    uint32_t most = right.facts.count > given.facts.count ? right.facts.count : given.facts.count;
    uint32_t common = count_common(right.facts, given.facts);
    tally->marks->total += most ? most : 1;
    tally->marks->right += most ? common : given.is_given;
    tally->right_in_filled_cells += common;
    tally->missing_cells += !given.is_given;
    return given.is_given && common == most;
}

static void mark_row(Tally *tally, const AnalysisTable *table, uint32_t block)
{
    Arena *arena = tally->marks->arena;
    bool has_sets = tally->answer->has_whole_sets, is_right = true;
    Buffer given_row = {0}, right_row = {0};
    for (uint32_t c = 0; c < tally->answer->task->column_count; c++) {
        const Column *column = &table->columns.items[c];
        AnswerCell right =
            has_sets ? right_dominators(arena, table, block) : right_cell(arena, column, block);
        AnswerCell given = *answer_cell(tally->answer, table->function_index, block, c + has_sets);
        is_right &= count_facts(tally, right, given);
        const char *title = has_sets ? "dom" : column->title;
        write_cell(&right_row, title, has_sets || column->kind == CELL_SET, right);
        if (given.is_given)
            write_cell(&given_row, title, has_sets || column->kind == CELL_SET, given);
    }
    if (!is_right)
        marks_add_mistake(
            tally->marks,
            arena_format(arena, "%s of %s is %s", table->function->blocks.items[block].id,
                         table->function->name, given_row.length ? "wrong" : "missing"),
            buffer_text(&given_row), buffer_text(&right_row));
    buffer_free(&given_row);
    buffer_free(&right_row);
}

uint32_t table_mark(Marks *marks, const TableAnswer *answer)
{
    Tally tally = {.marks = marks, .answer = answer};
    for (uint32_t f = 0; f < answer->task->cfg->functions.count; f++) {
        const AnalysisTable *table = answer->task->tables[f];
        for (uint32_t r = 0; table && r < table->rows.count; r++)
            mark_row(&tally, table, table->rows.items[r]);
    }
    // A sheet that was handed in blank earns nothing for the cells that happen to be empty.
    if (marks->mistakes > 0 && tally.right_in_filled_cells == 0)
        marks->right = 0;
    return tally.missing_cells;
}

// The examples are made up, so they give nothing away.
static const char *notation_of(const TableTask *task)
{
    static const char *const notations[][2] = {
        {"live", "a fact is a variable as in `{x, t1}`"},
        {"reaching", "`x@B3:0` is the store to x by operation 0 of B3, and `x@entry` a value from "
                     "before the function"},
        {"available",
         "a fact is an expression with its operands in the program's order, as in `{x + y}`"},
        {"constants", "a fact is a variable with its value, as in `{x = 3}`"},
        {"busy",
         "a fact is an expression with its operands in the program's order, as in `{x + y}`"},
        {"intervals", "a fact is a variable with its bounds, as in `{x = [0, 9], y = [min, max]}`"},
        {"points-to", "`{p -> Node@5}` says that p may hold an object that line 5 has made"},
        {"frontiers", "a fact is a block, as in `{B1, B2}`"},
        {"loops", "a loop is named by its header, such as `B1`, and a depth is a number"},
    };
    for (size_t i = 0; i < COUNT_OF(notations); i++)
        if (strcmp(task->analysis->name, notations[i][0]) == 0)
            return notations[i][1];
    return task->first->tree ? "a cell holds one block, such as `B1`"
                             : "facts are written as on the manual's page on analyses";
}

#define COMMON_NOTATION                                                                            \
    "`-` means none; blocks and temporaries such as t1 are those of `ite cfg`; letter case "       \
    "counts in names"

// The form must not come from the answer, so it shows no fact.
const char *table_row_form(Arena *arena, const TableTask *task)
{
    Buffer form = {0};
    buffer_add_string(&form, "a row is read in the form `B0:");
    for (uint32_t c = 0; c < task->column_count; c++) {
        const Column *column = &task->first->columns.items[c];
        buffer_format(&form, "%s %s = %s", c ? "," : "", column->title,
                      column->kind == CELL_SET ? "{...}" : "...");
    }
    buffer_format(&form, "`%s\n%s; " COMMON_NOTATION,
                  task->function == NO_INDEX ? " under a line with its function's name" : "",
                  notation_of(task));
    return buffer_finish(&form, arena).bytes;
}

// What stands at the start of a row, between its cells, and at its end.
typedef struct {
    const char *start, *divider, *end;
} RowStyle;

// Without `cell`, it prints the titles.
static void print_sheet_row(FILE *out, const TableTask *task, RowStyle style, const char *first,
                            const char *cell)
{
    int width = *style.start ? (int)strlen("block") : 0;
    fprintf(out, "%s%-*s", style.start, width, first);
    for (uint32_t c = 0; c < task->column_count; c++)
        fprintf(out, "%s%-*s", style.divider, 3 * width,
                cell ? cell : task->first->columns.items[c].title);
    fprintf(out, "%s\n", style.end);
}

void table_print_sheet(FILE *out, const TableTask *task, const char *path)
{
    RowStyle style = {"| ", " | ", " |"};
    if (path_has_extension(path, ".csv") || path_has_extension(path, ".tsv"))
        style = (RowStyle){"", path_has_extension(path, ".csv") ? "," : "\t", ""};
    for (uint32_t f = 0; f < task->cfg->functions.count; f++) {
        const AnalysisTable *table = task->tables[f];
        if (!table)
            continue;
        fprintf(out, "%s%s of %s\n\n", table == task->first ? "" : "\n", task->analysis->title,
                table->function->name);
        print_sheet_row(out, task, style, "block", NULL);
        if (*style.start)
            print_sheet_row(out, task, style, "-----", "---------------");
        for (uint32_t r = 0; r < table->rows.count; r++)
            print_sheet_row(out, task, style,
                            table->function->blocks.items[table->rows.items[r]].id, "");
    }
    const char *quote = *style.divider == ',' ? "\"" : "";
    fprintf(out, "\n%s" SHEET_KEY "%s.%s\n", quote, notation_of(task), quote);
    fputs(SHEET_KEY COMMON_NOTATION ".\n", out);
}

const char *table_blind_spot(Arena *arena, const TableTask *task)
{
    bool is_empty = true, is_symmetric = task->column_count == 2;
    for (uint32_t f = 0; f < task->cfg->functions.count; f++) {
        const AnalysisTable *table = task->tables[f];
        for (uint32_t r = 0; table && r < table->rows.count; r++) {
            AnswerCell first = right_cell(arena, &table->columns.items[0], table->rows.items[r]);
            for (uint32_t c = 0; c < task->column_count; c++) {
                const Column *column = &table->columns.items[c];
                AnswerCell cell = right_cell(arena, column, table->rows.items[r]);
                is_empty &= cell.facts.count == 0 ||
                            (column->kind == CELL_NUMBER && strcmp(cell.facts.items[0], "0") == 0);
                is_symmetric &= cells_are_equal(first, cell);
            }
        }
    }
    if (is_empty)
        return "a table with nothing in its cells";
    return is_symmetric ? "a table with its two columns swapped" : NULL;
}
