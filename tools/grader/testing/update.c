// Authors put an `// expect:` beside the line that prints it. To keep it there, the comments that
// are still right at the start and at the end stay untouched, and only those between them are
// rewritten, dropped, or joined by new ones.
#include "tools/grader/testing/update.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "parser/parser.h"
#include "tools/grader/difference.h"
#include "tools/os/folder.h"

enum { MOST_NEW_COMMENTS = 100 };

typedef VECTOR(Text) Lines;

typedef struct {
    Text old;
    size_t copied; // how much of the old text has been dealt with
    Buffer new;
    const char *line_end;
} Edit;

static bool fits_comments(const Test *test, Text output, Lines lines)
{
    for (size_t offset = 0; offset < output.length;) {
        int32_t character = utf8_read(output, &offset);
        if (is_control_character(character) && character != '\n' && character != '\t')
            return false;
    }
    return lines.count <= test->directives.of[DIRECTIVE_EXPECT].count + MOST_NEW_COMMENTS &&
           (!test->is_exact || output.length == 0 || text_ends_with(output, "\n"));
}

static void copy_up_to(Edit *edit, size_t offset)
{
    if (offset <= edit->copied)
        return;
    buffer_add(&edit->new, text_slice(edit->old, edit->copied, offset));
    edit->copied = offset;
}

static bool is_at_line_start(Text text)
{
    return text.length == 0 || text_ends_with(text, "\n") || text_ends_with(text, "\r");
}

static size_t start_of_next_line(const Edit *edit, const Comment *comment)
{
    Text rest = text_slice(edit->old, comment->end, edit->old.length), line;
    text_take_line(&rest, &line);
    return edit->old.length - rest.length;
}

static void add_comment(Edit *edit, Text line)
{
    buffer_add_string(&edit->new, line.length ? "// expect: " : "// expect:");
    buffer_add(&edit->new, line);
}

static void add_comment_line(Edit *edit, Text line)
{
    if (!is_at_line_start(buffer_text(&edit->new)))
        buffer_add_string(&edit->new, edit->line_end);
    add_comment(edit, line);
    buffer_add_string(&edit->new, edit->line_end);
}

static void drop_comment(Edit *edit, const Comment *comment)
{
    Text before = text_slice(edit->old, 0, comment->start);
    while (text_ends_with(before, " ") || text_ends_with(before, "\t"))
        before.length--;
    copy_up_to(edit, before.length);
    edit->copied = is_at_line_start(before) ? start_of_next_line(edit, comment) : comment->end;
}

static bool is_still_right(const Test *test, const Directive *expectation, Text line)
{
    Text value = expectation->value;
    return text_equals(test->is_exact ? value : without_trailing_spaces(value), line);
}

static void rewrite_comments(Edit *edit, const Test *test, Lines lines)
{
    DirectiveList old = test->directives.of[DIRECTIVE_EXPECT];
    // The first comment is always rewritten in place, since new ones need one to follow.
    while (old.count > 1 && lines.count > 0 &&
           is_still_right(test, &VECTOR_LAST(&old), VECTOR_LAST(&lines))) {
        old.count--;
        lines.count--;
    }
    for (uint32_t i = 0; i < old.count; i++) {
        const Comment *comment = &old.items[i].comment;
        if (i >= lines.count) {
            drop_comment(edit, comment);
        } else if (!is_still_right(test, &old.items[i], lines.items[i])) {
            copy_up_to(edit, comment->start);
            add_comment(edit, lines.items[i]);
            edit->copied = comment->end;
        }
    }
    copy_up_to(edit,
               old.count ? start_of_next_line(edit, &VECTOR_LAST(&old).comment) : edit->old.length);
    for (uint32_t i = old.count; i < lines.count; i++)
        add_comment_line(edit, lines.items[i]);
    copy_up_to(edit, edit->old.length);
}

Update update_plan(Arena *arena, const Test *test, Text output)
{
    Lines lines = {0};
    for (Text rest = output, line; take_output_line(&rest, &line);)
        VECTOR_PUSH(arena, &lines, test->is_exact ? line : without_trailing_spaces(line));
    bool needs_file = test->has_output_file || !fits_comments(test, output, lines);
    Edit edit = {.old = test->source.text,
                 .line_end = strstr(test->source.text.bytes, "\r\n") ? "\r\n" : "\n"};
    rewrite_comments(&edit, test, needs_file ? (Lines){0} : lines);
    return (Update){buffer_finish(&edit.new, arena), output, needs_file};
}

static int replace_source(Arena *arena, const char *path, Text source)
{
    Text saved;
    int error = file_read(arena, path, MAX_SOURCE_SIZE, &saved);
    if (error)
        return error;
    Buffer marked = {0};
    buffer_add(&marked,
               text_slice(saved, 0, saved.length - text_without_byte_order_mark(saved).length));
    buffer_add(&marked, source);
    return file_replace(arena, path, buffer_finish(&marked, arena));
}

bool update_write(Arena *arena, const Test *test, const Update *update, FILE *feedback)
{
    const char *path = test_companion_path(arena, test->source.path, ".out");
    int error = update->needs_output_file ? file_replace(arena, path, update->output) : 0;
    if (!error && !text_equals(update->source, test->source.text)) {
        path = test->source.path;
        error = replace_source(arena, path, update->source);
    }
    if (error)
        fprintf(feedback, "cannot write %s: %s\n", path, strerror(error));
    return !error;
}
