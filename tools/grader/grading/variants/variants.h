// A test with `// variant:` has no program of its own. Each student gets an exercise instead, whose
// seed is an HMAC of the student's name under the course's secret. So no number of sheets tells
// anything about the secret, or about another student's sheet.
//
// A submission under another name, or a wrong secret, would be marked against a program that the
// student never saw. So each sheet bears a *stamp*, a digest of its program, and an answer is
// called wrong only where that stamp is found.
#pragma once

#include "tools/grader/grading/assignment.h"

// Reads the words after `// variant:`. Gives NULL, or what is wrong.
const char *variant_read(Arena *arena, Names words, Variant *variant);

// Gives the question the program of this seed. `student` is NULL for a sample.
void variant_assign(Arena *arena, Question *question, Text seed, const char *student);

// Gives NULL, or how the variant of `question` gets in the way of the other, which may be itself.
const char *variant_clash(Arena *arena, const Question *question, const Question *other);

// Gives NULL, or what is wrong; that never quotes the secret.
const char *secret_read(Arena *arena, const char *path, Text *secret);

bool assignment_has_variants(const Assignment *assignment);
const Assignment *assignment_for_student(Arena *arena, const Assignment *assignment, Text secret,
                                         const char *student);

typedef enum { STAMP_NONE, STAMP_OWN, STAMP_OTHER } StampFound;

StampFound variant_find_stamp(const Variant *variant, Text file);
