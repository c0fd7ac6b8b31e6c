// Reads a table as `ite analyze` prints it, or as a student types it:
//
//   f:                  a line that ends in a function's name starts its table
//   block  in  out      a line of titles gives the order of the columns
//   B0  {a, b}  {}      a line that starts with a block is a row
//   B1: in = {b, a}     a row may go on in lines that start with a column's title
//       out = -         other lines are remarks
#include <string.h>

#include "grader/difference.h"
#include "grader/grading/answers/cells.h"

typedef struct {
    const char *function, *block;
    const Names **cells; // NULL for one that is not given
} Draft;

typedef struct {
    Arena *arena;
    const AnalysisForm *form;
    const char *function; // whose table is being read
    VECTOR(Draft) drafts;
    Table latest;     // from a function and block to its last draft
    uint32_t current; // the draft that a line without a block continues, or NO_INDEX
} Drafting;

static bool has_room(const Drafting *drafting, uint32_t draft, const TypedLine *line)
{
    for (uint32_t i = 0; i < line->cells.count; i++)
        if (drafting->drafts.items[draft].cells[line->cells.items[i].column])
            return false;
    return true;
}

// A cell that a block has already starts a second row for it.
static uint32_t draft_for(Drafting *drafting, const TypedLine *line)
{
    Arena *arena = drafting->arena;
    const char *key = arena_format(arena, "%s %s", line->block, drafting->function);
    uint32_t *latest = table_at(arena, &drafting->latest, text_of(key));
    if (*latest == NO_INDEX || !has_room(drafting, *latest, line)) {
        *latest = drafting->drafts.count;
        VECTOR_PUSH(arena, &drafting->drafts,
                    (Draft){drafting->function, line->block,
                            ARENA_ARRAY(arena, const Names *, drafting->form->columns.count)});
    }
    return *latest;
}

static void add_line(Drafting *drafting, TypedLine line)
{
    if (line.block)
        drafting->current = draft_for(drafting, &line);
    if (drafting->current == NO_INDEX || !has_room(drafting, drafting->current, &line))
        return;
    for (uint32_t i = 0; i < line.cells.count; i++) {
        const Cell *cell = &line.cells.items[i];
        drafting->drafts.items[drafting->current].cells[cell->column] = &cell->items;
    }
}

static Rows finish_rows(const Drafting *drafting)
{
    const AnalysisForm *form = drafting->form;
    RowBuilder builder = row_builder(drafting->arena, form);
    for (uint32_t i = 0; i < drafting->drafts.count; i++) {
        const Draft *draft = &drafting->drafts.items[i];
        for (uint32_t c = 0; c < form->columns.count; c++)
            if (draft->cells[c])
                row_add_cell(&builder, &form->columns.items[c], *draft->cells[c]);
        row_end(&builder, draft->function, draft->block);
    }
    return builder.rows;
}

// Without the parameters and the colon of `func f(a, b):`.
static Text bare_heading(Text line)
{
    const char *parameters = memchr(line.bytes, '(', line.length);
    line = text_trim(
        text_slice(line, 0, parameters ? (size_t)(parameters - line.bytes) : line.length));
    line.length -= text_ends_with(line, ":");
    return text_trim(line);
}

static const char *last_word(Arena *arena, Text line)
{
    line = text_trim(line);
    const char *text = arena_copy(arena, line.bytes, line.length), *space = strrchr(text, ' ');
    return space ? space + 1 : text;
}

// A heading is the name alone, or follows `of`, `func` or `function`.
static bool is_heading(Arena *arena, Text heading, const char *name)
{
    Text start = text_trim(text_slice(heading, 0, heading.length - strlen(name)));
    start.length -= text_ends_with(start, ":");
    const char *before = last_word(arena, start);
    return !*before || strcmp(before, "of") == 0 || strcmp(before, "func") == 0 ||
           strcmp(before, "function") == 0 || *before == '#';
}

Rows analysis_rows_read_text(Arena *arena, const AnalysisForm *form, Text text)
{
    Table functions = {0};
    for (uint32_t f = 0; f < form->cfg->functions.count; f++)
        *table_at(arena, &functions, text_of(form->cfg->functions.items[f]->name)) = f;
    uint32_t first = form->function == NO_INDEX ? 0 : form->function;
    Drafting drafting = {arena, form, form->cfg->functions.items[first]->name, .current = NO_INDEX};
    Indexes header = {0};
    for (uint32_t c = 0; c < form->columns.count; c++)
        VECTOR_PUSH(arena, &header, c);
    text = with_plain_spaces(arena, text);
    for (Text line; text_take_line(&text, &line);) {
        const char *last = last_word(arena, bare_heading(line));
        Indexes titles = header_read(arena, form, line);
        if (table_get(&functions, text_of(last)) != NO_INDEX &&
            is_heading(arena, bare_heading(line), last) && !memchr(line.bytes, '=', line.length)) {
            drafting.function = last;
            drafting.current = NO_INDEX;
        } else if (titles.count > 0) {
            header = titles;
        } else {
            add_line(&drafting, typed_line_read(arena, form, header, line));
        }
    }
    return finish_rows(&drafting);
}
