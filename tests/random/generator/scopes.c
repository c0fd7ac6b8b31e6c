// Names and labels. A jump into a scope makes its variables nil, which would end most runs at the
// next sum, so a label is followed by code that notices such variables and gives them a value.
#include <inttypes.h>
#include <string.h>

#include "tests/random/generator/writer.h"

static bool is_visible(const Writer *writer, uint32_t index)
{
    for (uint32_t i = index + 1; i < writer->scope.count; i++)
        if (strcmp(writer->scope.items[i].name, writer->scope.items[index].name) == 0)
            return false;
    return true;
}

// NULL where there is none.
const Known *pick_variable(Writer *writer, char type, Mutability most)
{
    const Known *chosen = NULL;
    for (uint32_t i = 0, count = 0; i < writer->scope.count; i++) {
        const Known *known = &writer->scope.items[i];
        if (known->type == type && known->mutability <= most && is_visible(writer, i) &&
            one_in(&writer->dice, ++count))
            chosen = known;
    }
    return chosen;
}

// Sometimes one that shadows a variable.
const char *choose_name(Writer *writer, char type)
{
    const Known *outer =
        one_in(&writer->dice, 5) ? pick_variable(writer, random_type(writer), ASSIGNABLE) : NULL;
    if (outer && outer->block != writer->block)
        return outer->name;
    return arena_format(writer->arena, "%c%" PRIu32, type, ++writer->stamps);
}

void declare_name(Writer *writer, const char *name, char type, Mutability mutability)
{
    VECTOR_PUSH(writer->arena, &writer->scope,
                (Known){name, type, mutability, ++writer->stamps, writer->block});
}

static bool is_in_scope(const Writer *writer, uint32_t stamp)
{
    for (uint32_t i = 0; i < writer->scope.count; i++)
        if (writer->scope.items[i].stamp == stamp)
            return true;
    return stamp == 0;
}

void write_goto(Writer *writer)
{
    Body *body = &writer->body;
    uint32_t earlier = roll(&writer->dice, body->labels.count + 1);
    if (earlier < body->labels.count && is_in_scope(writer, body->labels.items[earlier].stamp)) {
        write_pattern(writer, "if `$b true` && (jumps -= 1) > 0", 2);
        buffer_format(&writer->text, " { goto L%" PRIu32 "; }", body->labels.items[earlier].name);
        return;
    }
    bool is_certain = one_in(&writer->dice, 6);
    write_pattern(writer, is_certain ? "" : "if $b { ", 3);
    uint32_t name = ++writer->stamps;
    VECTOR_PUSH(writer->arena, &body->gotos, (Landing){name, name});
    buffer_format(&writer->text, "goto L%" PRIu32 ";%s", name, is_certain ? "" : " }");
}

static void write_repair(Writer *writer, uint32_t index)
{
    Known *known = &writer->scope.items[index];
    if (known->mutability == CONSTANT_NAME && known->block != 0)
        known->type = UNUSABLE;
    if (known->mutability == CONSTANT_NAME || !is_visible(writer, index))
        return;
    write_line(writer);
    buffer_format(&writer->text, "if %s == nil { write(\"!\"); %s := ", known->name, known->name);
    write_production(writer, known->type, LITERAL);
    buffer_add_string(&writer->text, "; }");
}

// Repairs what was declared after `since`, and up to `extra` variables before that.
static void place_label(Writer *writer, uint32_t name, uint32_t since, int extra)
{
    buffer_format(&writer->text, "L%" PRIu32 ":", name);
    uint32_t needed = 0;
    for (uint32_t i = writer->scope.count; i-- > writer->body.first_local && !needed;) {
        Known known = writer->scope.items[i];
        if (known.type != FOR_IN_BODY && (known.stamp > since || (known.block != 0 && extra-- > 0)))
            write_repair(writer, i);
        else if (known.block != 0)
            needed = known.stamp;
    }
    VECTOR_PUSH(writer->arena, &writer->body.labels, (Landing){name, needed});
}

static bool would_enter_for_in(const Writer *writer, Landing jump)
{
    for (uint32_t i = writer->body.first_local; i < writer->scope.count; i++)
        if (writer->scope.items[i].type == FOR_IN_BODY && writer->scope.items[i].stamp > jump.stamp)
            return true;
    return false;
}

void write_label(Writer *writer)
{
    Body *body = &writer->body;
    uint32_t fresh = ++writer->stamps;
    Landing jump = {fresh, fresh};
    if (body->gotos.count > 0) {
        Landing *waiting = &body->gotos.items[roll(&writer->dice, body->gotos.count)];
        if (!would_enter_for_in(writer, *waiting)) {
            jump = *waiting;
            *waiting = VECTOR_POP(&body->gotos);
        }
    }
    place_label(writer, jump.name, jump.stamp, (int)roll(&writer->dice, 4));
}

void write_waiting_labels(Writer *writer)
{
    while (writer->body.gotos.count > 0) {
        write_line(writer);
        write_label(writer);
    }
}
