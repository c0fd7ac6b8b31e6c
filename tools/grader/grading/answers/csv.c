// libcsv calls back with each field that it has read.
#include "tools/grader/grading/answers/csv.h"

#include <csv.h>
#include <string.h>

#include "base/arena.h"

typedef struct {
    Arena *arena;
    Names fields;
} Record;

static void add_field(void *bytes, size_t length, void *context)
{
    Record *record = context;
    VECTOR_PUSH(record->arena, &record->fields,
                length ? arena_copy(record->arena, bytes, length) : "");
}

// By default a tab is padding too, even where it divides the fields.
static int is_padding(unsigned char byte)
{
    return byte == ' ';
}

Names csv_fields(Arena *arena, const char *line, char divider)
{
    Record record = {.arena = arena};
    struct csv_parser parser;
    size_t length = strlen(line);
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)divider);
    csv_set_space_func(&parser, is_padding);
    csv_set_blk_size(&parser, length + 1);
    // Unless it is strict, libcsv fails only for lack of memory.
    if (csv_parse(&parser, line, length, add_field, NULL, &record) != length)
        out_of_memory();
    csv_fini(&parser, add_field, NULL, &record);
    csv_free(&parser);
    return record.fields;
}
