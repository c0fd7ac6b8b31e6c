#include "tools/heap/catalogue.h"

#include <string.h>

#include "base/text.h"
#include "vm/inspect.h"

enum { GROUP_SIZE = 64, LONGEST_QUOTE = 32 };

bool is_storage(const Object *object)
{
    return object->tag == TAG_ITEMS || object->tag == TAG_ENTRIES;
}

void catalogue_add(Catalogue *catalogue, const Object *object)
{
    if (is_storage(object))
        return;
    uint32_t group = object->serial / GROUP_SIZE;
    while (catalogue->groups.count <= group)
        VECTOR_PUSH(catalogue->arena, &catalogue->groups, (SerialGroup){0, catalogue->count});
    catalogue->groups.items[group].numbered |= (uint64_t)1 << object->serial % GROUP_SIZE;
    catalogue->count++;
}

uint32_t catalogue_number(const Catalogue *catalogue, const Object *object)
{
    if (is_storage(object))
        return 0;
    SerialGroup group = catalogue->groups.items[object->serial / GROUP_SIZE];
    uint64_t up_to_it = group.numbered << (GROUP_SIZE - 1 - object->serial % GROUP_SIZE);
    return group.numbers_before + (uint32_t)__builtin_popcountll(up_to_it);
}

static const char *quote(const Catalogue *catalogue, Range range)
{
    Text whole = range_text(catalogue->bytecode->sources, range), rest = whole, line = text_of("");
    text_take_line(&rest, &line);
    size_t end = 0;
    for (int i = 0; i < LONGEST_QUOTE && end < line.length; i++)
        utf8_read(line, &end);
    Buffer text = {0};
    buffer_add_visible(&text, text_slice(line, 0, end));
    buffer_add_string(&text, end < whole.length ? "…" : "");
    return buffer_finish(&text, catalogue->arena).bytes;
}

// A new instance has only its header yet, so its class is read from the `new` that makes it.
static Origin describe(const Catalogue *catalogue, const Object *object, const Code *code,
                       const Site *site)
{
    Origin origin = {.type = object_kind_name(object), .quote = ""};
    if (!site)
        return origin;
    const Instruction *action = &code->instructions.items[site->action];
    if (object->tag == TAG_INSTANCE && opcode_info(action->opcode)->a == ARG_CLASS)
        origin.type = catalogue->bytecode->classes.items[action->a].name;
    if (object->site >= FIRST_STORED_SITE)
        origin.type = catalogue->bytecode->classes.items[object->site - FIRST_STORED_SITE].name;
    origin.range = site->range;
    origin.quote = quote(catalogue, site->range);
    return origin;
}

uint32_t catalogue_origin(Catalogue *catalogue, const Vm *vm, const Object *object)
{
    const Code *code = NULL;
    const Site *site = vm_site(vm, object->site, &code);
    uintptr_t key[] = {(uintptr_t)site,
                       object->site >= FIRST_STORED_SITE ? object->site : object->tag};
    uint32_t *id =
        table_at(catalogue->arena, &catalogue->origin_ids, (Text){(const char *)key, sizeof key});
    if (*id == NO_INDEX) {
        *id = catalogue->origins.count;
        VECTOR_PUSH(catalogue->arena, &catalogue->origins, describe(catalogue, object, code, site));
    }
    return *id;
}

const char *header_note(const char *collector)
{
    if (text_starts_with(text_of(collector), "refcount"))
        return "count";
    return strcmp(collector, "pools") == 0 ? "pool" : NULL;
}
