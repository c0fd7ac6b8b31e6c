// Writes an expression as it reduces: its source text, with each term that has a value replaced by
// that value, parentheses and all.
#include "tools/stepper/model/evaluation.h"

enum { LONGEST_PIECE = 60 };

static bool is_blank(int32_t character)
{
    return character == ' ' || character == '\t' || character == '\n' || character == '\r';
}

// Blanks within a line stay as they are, since they may be inside a string.
static void add_blanks(Buffer *buffer, Text blanks)
{
    bool only_spaces = true;
    for (size_t i = 0; i < blanks.length; i++)
        only_spaces &= blanks.bytes[i] == ' ';
    buffer_add(buffer, only_spaces ? blanks : text_of(" "));
}

void source_write_on_one_line(Buffer *buffer, Text text, size_t limit)
{
    size_t first = buffer->length, offset = 0;
    while (offset < text.length && buffer->length - first < limit) {
        size_t start = offset;
        while (offset < text.length && is_blank(text.bytes[offset]))
            offset++;
        if (offset > start) {
            add_blanks(buffer, text_slice(text, start, offset));
        } else {
            utf8_read(text, &offset);
            buffer_add_visible(buffer, text_slice(text, start, offset));
        }
    }
    buffer_add_string(buffer, offset < text.length ? "…" : "");
}

typedef struct {
    Buffer *buffer;
    const Evaluation *evaluation;
    const Sources *sources;
    Range rest; // what has not been written yet
} Writer;

static void copy_until(Writer *writer, Position end)
{
    Range piece = {writer->rest.start, end, writer->rest.file};
    source_write_on_one_line(writer->buffer, range_text(writer->sources, piece), LONGEST_PIECE);
    writer->rest.start = end;
}

static void write_term(Writer *writer, const Term *term)
{
    bool has_value =
        term->kind != TERM_CONSTANT && evaluation_state(writer->evaluation, term) == TERM_HAS_VALUE;
    copy_until(writer, term->outer_range.start);
    if (has_value && term->wanted == WANTED_VALUE) {
        buffer_add(writer->buffer, evaluation_value(writer->evaluation, term));
        writer->rest.start = term->outer_range.end;
        return;
    }
    for (uint32_t i = 0; i < term->operand_count; i++)
        write_term(writer, term->operands[i]);
    copy_until(writer, term->outer_range.end);
    if (has_value)
        buffer_format(writer->buffer, " (read as %.*s)",
                      TEXT_ARGUMENTS(evaluation_value(writer->evaluation, term)));
}

void evaluation_write(Buffer *buffer, const Evaluation *evaluation, const Sources *sources)
{
    Writer writer = {buffer, evaluation, sources, evaluation->root->outer_range};
    write_term(&writer, evaluation->root);
}
