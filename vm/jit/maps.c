// Maps. A numbered map is indexed like a list, in machine code. So is the entry that was found
// last in any map. Other keys are searched by a helper, which tries the usual case before it falls
// back on the interpreter's functions.
#include "vm/data/collections.h"
#include "vm/data/places.h"
#include "vm/jit/compiler.h"

// ---- Any map ----

static bool help_has(Vm *vm, Value *operands, uint32_t builtin, uint32_t count)
{
    Map *map = operands->as.map;
    Value key = value_read(&operands[1]);
    if (UNLIKELY(!is_cheap_lookup(map, key)))
        return help_builtin(vm, operands, builtin, count);
    value_write(operands, bool_value(map_find(map, key)));
    return true;
}

ALWAYS_INLINE Entry *find_cheaply(const Value *operands)
{
    Map *map = operands->as.map;
    Value key = value_read(&operands[1]);
    return LIKELY(is_cheap_lookup(map, key)) ? map_find_again(map, key) : NULL;
}

static bool help_get_entry(Vm *vm, Value *operands, uint32_t a, uint32_t b)
{
    (void)a, (void)b;
    const Entry *entry = find_cheaply(operands);
    if (UNLIKELY(!entry))
        return get_index(vm, value_read(operands), value_read(&operands[1]), operands);
    value_write(operands, entry_value(entry));
    return true;
}

static bool help_set_entry(Vm *vm, Value *operands, uint32_t a, uint32_t b)
{
    (void)a, (void)b;
    Map *map = operands->as.map;
    Value key = value_read(&operands[1]), value = value_read(&operands[2]);
    if (UNLIKELY(!is_cheap_lookup(map, key)))
        return set_index(vm, value_read(operands), key, value);
    Entry *entry = map_find_again(map, key);
    if (!entry)
        return map_add(vm, map, key, value);
    entry_store(vm, map, entry, value);
    return true;
}

static Translation with_helper(Jit *jit, Helper helper)
{
    call_helper(jit, helper, jit->first, jit->instruction->a, jit->instruction->b);
    return TRANSLATED;
}

// ---- Entries that need no search ----

// The first two operands, as they are now and in their registers.
typedef struct {
    const Map *actual;
    uint64_t actual_key;
    Register map, key;
    Location count;
} Lookup;

// False unless the map is numbered now and the key is an int.
static bool guard_numbered(Jit *jit, Lookup *lookup)
{
    lookup->actual = actual_value(jit, jit->first).as.map;
    lookup->actual_key = (uint64_t)actual_value(jit, jit->first + 1).as.integer;
    if (!lookup->actual->is_numbered || jit->context.is_slow ||
        jit->context.misses >= MOST_MISSES || guard_tag(jit, jit->first + 1) != TAG_INT)
        return false;
    lookup->map = load_register(jit, jit->first);
    lookup->key = load_register(jit, jit->first + 1);
    lookup->count = MEMBER_AT(lookup->map, Map, count);
    expect(jit, MEMBER_AT(lookup->map, Map, is_numbered), IF_NOT_EQUAL, immediate(0), EXIT_GUARD,
           "the map's keys are 0, 1, 2, ...");
    return true;
}

// An entry is three words, so its place is SCRATCH + 8 * SECOND_SCRATCH.
static void locate_entry(Jit *jit, Register map, Register index)
{
    emit_move(&jit->code, in(SCRATCH), MEMBER_AT(map, Map, table));
    emit_int_operator(&jit->code, OPERATOR_MUL, SECOND_SCRATCH, index,
                      immediate(sizeof(Entry) / sizeof(Payload)));
}

#define ENTRY_AT(member)                                                                           \
    indexed(MEMBER_AT(SCRATCH, Entries, entries[0].member), SECOND_SCRATCH, sizeof(Payload))

// As in map_find_again(). NULL unless the key is now the one that was found last.
static const Entry *locate_recent_entry(Jit *jit)
{
    const Map *actual = actual_value(jit, jit->first).as.map;
    Value actual_key = actual_value(jit, jit->first + 1);
    if (jit->context.is_slow || jit->context.misses >= MOST_MISSES ||
        actual->recent >= actual->used || !is_cheap_lookup(actual, actual_key))
        return NULL;
    const Entry *entry = &actual->table->entries[actual->recent];
    if (entry->key.integer != actual_key.as.integer ||
        entry->key_tag != guard_tag(jit, jit->first + 1))
        return NULL;
    Register map = load_register(jit, jit->first), key = load_register(jit, jit->first + 1);
    expect(jit, MEMBER_AT(map, Map, has_long_chain), IF_EQUAL, immediate(0), EXIT_SLOW,
           "the map's chains are short");
    if (actual_key.tag == TAG_STRING)
        expect(jit, MEMBER_AT(key, String, size), IF_NOT_ABOVE, immediate(SHORT_STRING), EXIT_SLOW,
               "the string is short");
    const char *check = "the key was found last";
    emit_move(&jit->code, in(SECOND_SCRATCH), MEMBER_AT(map, Map, recent));
    expect(jit, MEMBER_AT(map, Map, used), IF_ABOVE, in(SECOND_SCRATCH), EXIT_SLOW, check);
    locate_entry(jit, map, SECOND_SCRATCH);
    expect(jit, ENTRY_AT(key), IF_EQUAL, in(key), EXIT_SLOW, check);
    expect(jit, ENTRY_AT(key_tag), IF_EQUAL, immediate(actual_key.tag), EXIT_SLOW, check);
    return entry;
}

Translation translate_has(Jit *jit)
{
    Lookup lookup;
    if (guard_numbered(jit, &lookup)) {
        emit_compare(&jit->code, in(lookup.key), lookup.count);
        return give_outcome(jit, IF_BELOW, lookup.actual_key < lookup.actual->count);
    }
    with_helper(jit, help_has);
    learn_tag(jit, jit->first, TAG_BOOL);
    return TRANSLATED;
}

Translation translate_get_entry(Jit *jit)
{
    Lookup lookup;
    const Entry *entry = NULL;
    if (!guard_numbered(jit, &lookup)) {
        entry = locate_recent_entry(jit);
    } else if (lookup.actual_key < lookup.actual->count) {
        expect(jit, in(lookup.key), IF_BELOW, lookup.count, EXIT_INTERPRETER,
               "the map has the key");
        locate_entry(jit, lookup.map, lookup.key);
        entry = &lookup.actual->table->entries[lookup.actual_key];
    }
    if (!entry)
        return with_helper(jit, help_get_entry);
    guard_result_tag(jit, ENTRY_AT(value_tag), entry->value_tag);
    load_result(jit, ENTRY_AT(value), entry->value_tag);
    return TRANSLATED;
}

// As in map_add(). A numbered map without keys has no table.
static void add_key(Jit *jit, const Lookup *lookup)
{
    Assembler *a = &jit->code;
    expect(jit, in(lookup->key), IF_EQUAL, lookup->count, EXIT_GUARD, "the key is the next one");
    expect(jit, in(lookup->key), IF_NOT_EQUAL, immediate(0), EXIT_SLOW, "the map has a table");
    locate_entry(jit, lookup->map, lookup->key);
    expect(jit, in(lookup->key), IF_BELOW, MEMBER_AT(SCRATCH, Entries, capacity), EXIT_SLOW,
           "the map has room");
    emit_move(a, ENTRY_AT(key), in(lookup->key));
    emit_move(a, ENTRY_AT(key_tag), immediate(TAG_INT));
    emit_add(a, lookup->count, 1);
    emit_add(a, MEMBER_AT(lookup->map, Map, used), 1);
}

// False where a helper must find or make the entry.
static bool locate_entry_to_set(Jit *jit)
{
    Lookup lookup;
    if (!guard_unwatched(jit, load_register(jit, jit->first)))
        return false;
    if (!guard_numbered(jit, &lookup))
        return locate_recent_entry(jit) != NULL;
    if (lookup.actual_key == lookup.actual->count) {
        add_key(jit, &lookup);
    } else if (lookup.actual_key < lookup.actual->count) {
        expect(jit, in(lookup.key), IF_BELOW, lookup.count, EXIT_GUARD, "the map has the key");
        locate_entry(jit, lookup.map, lookup.key);
    }
    return lookup.actual_key <= lookup.actual->count;
}

Translation translate_set_entry(Jit *jit)
{
    Cell value = jit->first + 2;
    uint8_t tag = guard_tag(jit, value);
    if (tag == UNKNOWN_TAG || !locate_entry_to_set(jit))
        return with_helper(jit, help_set_entry);
    if (has_payload(tag))
        emit_move(&jit->code, ENTRY_AT(value), payload_of(jit, find_fact(&jit->context, value)));
    emit_move(&jit->code, ENTRY_AT(value_tag), immediate(tag));
    return TRANSLATED;
}
