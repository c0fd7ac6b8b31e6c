// Positions, labels and written jumps: what ties a CFG to its source. None of it changes what the
// program does, so all of it may be missing, and may be stale after a pass.
#include "cfg/json/reader.h"

#include <string.h>

#include "cfg/json/write.h"

static Position position_in(Reader *reader, Field array, size_t index)
{
    return (Position){field_number(reader, field_item(array, index), 0),
                      field_number(reader, field_item(array, index + 1), 0)};
}

static bool has_numbers(Reader *reader, Field field, size_t count)
{
    bool is_right = json_array_size(field.value) == count;
    if (field.value && !is_right)
        reader_fault(reader, "expected an array of %zu numbers in \"%s\"", count, field.key);
    return is_right;
}

static Position read_position(Reader *reader, Field field)
{
    return has_numbers(reader, field, 2) ? position_in(reader, field, 0) : (Position){0};
}

static Range range_from(const Reader *reader, Position start, Position end)
{
    if (start.line == 0)
        return (Range){.file = reader->source_file};
    start.column += start.column == 0;
    if (position_compare(end, start) < 0)
        return range_at(reader->source_file, start);
    return (Range){start, end, reader->source_file};
}

Range read_range(Reader *reader, Field field)
{
    if (!has_numbers(reader, field, 4))
        return (Range){.file = reader->source_file};
    Position start = position_in(reader, field, 0);
    return range_from(reader, start, position_in(reader, field, 2));
}

void read_operation_positions(Reader *reader, json_t *object, Operation *operation)
{
    json_t *source = field_of(object, "source").value;
    if (source && !json_is_object(source))
        reader_fault(reader, "expected an object in \"source\"");
    Position start = {.line = field_number(reader, field_of(object, "line"), 0)};
    start.column = field_number(reader, field_of(object, "col"), 0);
    operation->range = range_from(reader, start, read_position(reader, field_of(source, "end")));
    Range at = range_from(reader, read_position(reader, field_of(source, "at")), (Position){0});
    operation->at = range_is_known(at) ? at.start : operation->range.start;
    operation->store_range = read_range(reader, field_of(source, "store"));
    operation->result.range = read_range(reader, field_of(source, "result"));

    Field ranges = field_of(source, "args");
    if (field_length(reader, ranges) != operation->operand_count)
        ranges.value = NULL; // they belong to the operands that a pass has replaced
    for (uint32_t i = 0; i < operation->operand_count; i++)
        operation->operands[i].range = read_range(reader, field_item(ranges, i));
}

Label *read_labels(Reader *reader, json_t *object)
{
    Field list = field_of(object, "labels");
    Label *labels = NULL;
    for (size_t i = field_length(reader, list); i-- > 0;) {
        json_t *item = item_object(reader, list, i);
        Label *label = ARENA_NEW(reader->arena, Label);
        label->name = field_name(reader, field_required(reader, item, "name"));
        label->range = read_range(reader, field_of(item, "range"));
        label->next = labels;
        labels = label;
    }
    return labels;
}

const Jump *read_jump(Reader *reader, json_t *object)
{
    uint32_t number = field_number(reader, field_of(object, "jump"), NO_INDEX);
    return number < reader->jump_count ? &reader->jumps[number] : NULL;
}

static JumpKind read_jump_kind(Reader *reader, json_t *object)
{
    const char *name = field_name(reader, field_required(reader, object, "kind"));
    for (JumpKind kind = JUMP_GOTO; name && kind <= JUMP_CONTINUE; kind++) {
        if (strcmp(name, jump_kind_name(kind)) == 0)
            return kind;
    }
    if (name)
        reader_unknown(reader, "kind of jump", name, NULL);
    return JUMP_BREAK;
}

// Whoever walks a list of jumps takes for granted that it ends.
static void refuse_cycles(Reader *reader)
{
    uint32_t *first_seen_from = ARENA_ARRAY(&reader->scratch, uint32_t, reader->jump_count);
    for (uint32_t walk = 1; walk <= reader->jump_count; walk++) {
        const Jump *jump = &reader->jumps[walk - 1];
        for (; jump && !first_seen_from[jump - reader->jumps]; jump = jump->next)
            first_seen_from[jump - reader->jumps] = walk;
        if (jump && first_seen_from[jump - reader->jumps] == walk)
            reader_fault(reader, "\"jumps\" leads in a circle");
    }
}

void read_jump_table(Reader *reader, json_t *function)
{
    Field list = field_of(function, "jumps");
    reader->jump_count = (uint32_t)field_length(reader, list);
    reader->jumps = ARENA_ARRAY(reader->arena, Jump, reader->jump_count);
    for (uint32_t i = 0; i < reader->jump_count; i++) {
        json_t *item = item_object(reader, list, i);
        Jump *jump = &reader->jumps[i];
        jump->kind = read_jump_kind(reader, item);
        if (jump->kind == JUMP_GOTO)
            jump->label = field_name(reader, field_required(reader, item, "label"));
        jump->range = read_range(reader, field_of(item, "range"));
        jump->next = read_jump(reader, item);
    }
    refuse_cycles(reader);
}
