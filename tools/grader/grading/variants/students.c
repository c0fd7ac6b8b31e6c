#include "tools/grader/grading/variants/students.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "base/file.h"
#include "base/table.h"
#include "tools/grader/grading/answers/csv.h"
#include "tools/os/folder.h"

enum { MOST_ROSTER_BYTES = 8 << 20, LONGEST_NAME = 200 };

// The plain letter of each character from U+00C0 on, and from U+1E00 on; a dot where it has none.
// The C library's tables would differ from one machine to the next.
static const char latin_letters[] =
    "aaaaaa.ceeeeiiii.nooooo.ouuuuy..aaaaaa.ceeeeiiii.nooooo.ouuuuy.y"
    "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiii..jjkk.llllll."
    ".llnnnnnn...oooooo..rrrrrrsssssssstttt..uuuuuuuuuuuuwwyyyzzzzzz."
    "................................oo.............uu..............."
    ".............aaiioouuuuuuuuuu.aaaa....ggkkoooo..j...gg..nnaa..oo"
    "aaaaeeeeiiiioooorrrruuuusstt..hh";
static const char further_letters[] =
    "aabbbbbbccddddddddddeeeeeeeeeeffgghhhhhhhhhhiiiikkkkkkllllllllmm"
    "mmmmnnnnnnnnoooooooopppprrrrrrrrssssssssssttttttttuuuuuuuuuuvvvv"
    "wwwwwwwwwwxxxxyyzzzzzzhtwy......aaaaaaaaaaaaaaaaaaaaaaaaeeeeeeee"
    "eeeeeeeeiiiioooooooooooooooooooooooouuuuuuuuuuuuuuyyyyyyyy";

static int32_t plain_letter(int32_t character)
{
    int32_t plain = '.';
    if (character >= 'A' && character <= 'Z')
        plain = character - 'A' + 'a';
    else if (character >= 0xC0 && character < 0xC0 + (int32_t)strlen(latin_letters))
        plain = (unsigned char)latin_letters[character - 0xC0];
    else if (character >= 0x1E00 && character < 0x1E00 + (int32_t)strlen(further_letters))
        plain = (unsigned char)further_letters[character - 0x1E00];
    return plain == '.' ? character : plain;
}

const char *student_key(Arena *arena, const char *name)
{
    Buffer key = {0};
    Text text = text_of(name);
    bool follows_gap = false;
    for (size_t at = 0; at < text.length;) {
        int32_t character = utf8_read(text, &at);
        // macOS stores an accent as a character of its own, after its letter.
        bool is_accent = character >= 0x300 && character <= 0x36F;
        if (character == ' ' || character == '_' || character == '-' || character == 0xA0) {
            follows_gap = key.length > 0;
        } else if (!is_accent) {
            buffer_add_string(&key, follows_gap ? " " : "");
            buffer_add_character(&key, character == NOT_UTF8 ? REPLACEMENT_CHARACTER
                                                             : plain_letter(character));
            follows_gap = false;
        }
    }
    return buffer_finish(&key, arena).bytes;
}

const char *student_of_submission(Arena *arena, const char *path)
{
    const char *name = path_base_name(path);
    if (name[strspn(name, ".")] == 0) {
        char *real = realpath(path, NULL);
        name = arena_format(arena, "%s", real ? path_base_name(real) : name);
        free(real);
    }
    const char *extension = is_folder(path) ? NULL : strrchr(name, '.');
    return extension ? arena_copy(arena, name, (size_t)(extension - name)) : name;
}

static const char *read_class_folder(Arena *arena, const char *path, Names *students)
{
    DIR *folder = opendir(path);
    if (!folder)
        return arena_format(arena, "cannot read the roster %s: %s", path, strerror(errno));
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *inner = path_join(arena, path, entry->d_name);
        if (entry->d_name[0] != '.' && !is_litter(entry->d_name) && is_folder(inner))
            VECTOR_PUSH(arena, students, path_base_name(inner));
    }
    closedir(folder);
    sort_names(students);
    return NULL;
}

typedef struct {
    uint32_t index;
    char divider;
} Column;

// Addresses come first, because they are unique and are what Gradescope tells an autograder.
static bool find_column(Arena *arena, const char *titles, Column *column)
{
    static const char *const wanted[] = {"email", "e mail", "email address", "name"};
    for (size_t w = 0; w < COUNT_OF(wanted); w++) {
        for (const char *divider = ",;\t"; *divider; divider++) {
            Names fields = csv_fields(arena, titles, *divider);
            for (*column = (Column){0, *divider}; column->index < fields.count; column->index++)
                if (strcmp(student_key(arena, fields.items[column->index]), wanted[w]) == 0)
                    return true;
        }
    }
    return false;
}

static const char *read_list(Arena *arena, const char *path, Names *students)
{
    Text rest, line;
    int error = file_read(arena, path, MOST_ROSTER_BYTES, &rest);
    if (error)
        return arena_format(arena, "cannot read the roster %s: %s", path, strerror(error));
    const char *problem = decode_text(arena, path, &rest);
    if (problem)
        return problem;
    bool is_table = path_has_extension(path, ".csv") || path_has_extension(path, ".tsv");
    Column column = {0};
    for (uint32_t number = 1; text_take_line(&rest, &line); number++) {
        const char *row = arena_copy(arena, line.bytes, line.length), *name = row;
        if (!row[strspn(row, " \t,;")])
            continue;
        if (is_table && !column.divider) {
            if (find_column(arena, row, &column))
                continue;
            return arena_format(arena, "the first row of %s must have the title `email` or `name`",
                                path);
        }
        if (is_table) {
            Names fields = csv_fields(arena, row, column.divider);
            name = column.index < fields.count ? fields.items[column.index] : "";
        }
        Text trimmed = text_trim(text_of(name));
        if (trimmed.length == 0)
            return arena_format(arena, "line %u of %s names no student", number, path);
        VECTOR_PUSH(arena, students, arena_copy(arena, trimmed.bytes, trimmed.length));
    }
    return NULL;
}

const char *roster_read(Arena *arena, const char *path, Names *students)
{
    const char *problem = (is_folder(path) ? read_class_folder : read_list)(arena, path, students);
    if (!problem && students->count == 0)
        return arena_format(arena, "the roster %s names no student", path);
    return problem;
}

const char *roster_check(Arena *arena, Names students)
{
    Table keys = {0};
    for (uint32_t i = 0; i < students.count; i++) {
        const char *name = students.items[i], *key = student_key(arena, name);
        Buffer buffer = {0};
        buffer_add_visible(&buffer, text_of(name));
        const char *visible = buffer_finish(&buffer, arena).bytes;
        if (!*key || *name == '.' || strpbrk(name, "/\\") || strcmp(visible, name) != 0 ||
            strlen(name) > LONGEST_NAME)
            return arena_format(arena, "`%s` cannot be the name of a student's folder", visible);
        uint32_t *earlier = table_at(arena, &keys, text_of(key));
        if (*earlier != NO_INDEX)
            return arena_format(arena,
                                "`%s` and `%s` count as one name, and would get the same variant; "
                                "tell them apart, or use e-mail addresses",
                                students.items[*earlier], name);
        *earlier = i;
    }
    return NULL;
}
