#include "codegen/bytecode/pools.h"

Text constant_key(const Constant *constant)
{
    switch (constant->kind) {
    case CONSTANT_BOOL: return text_of(constant->boolean ? "true" : "false");
    case CONSTANT_INT: return (Text){(const char *)&constant->integer, sizeof constant->integer};
    case CONSTANT_FLOAT: return (Text){(const char *)&constant->real, sizeof constant->real};
    case CONSTANT_STRING: return constant->string;
    default: return text_of("");
    }
}

uint32_t pool_constant(Pools *pools, Constant constant)
{
    uint32_t *index =
        table_at(pools->arena, &pools->constants[constant.kind], constant_key(&constant));
    if (*index == NO_INDEX) {
        *index = pools->bytecode->constants.count;
        VECTOR_PUSH(pools->arena, &pools->bytecode->constants, constant);
    }
    return *index;
}

uint32_t pool_name(Pools *pools, const char *name)
{
    uint32_t *index = table_at(pools->arena, &pools->names, text_of(name));
    if (*index == NO_INDEX) {
        *index = pools->bytecode->names.count;
        VECTOR_PUSH(pools->arena, &pools->bytecode->names, name);
    }
    return *index;
}

uint32_t pool_method_slot(Pools *pools, MethodSlot named)
{
    VECTOR_PUSH(pools->arena, &pools->bytecode->method_slots, named);
    return pools->bytecode->method_slots.count - 1;
}

static void pool_members(Pools *pools, const Members *members)
{
    for (uint32_t i = 0; i < members->count; i++)
        pool_name(pools, members->items[i].name);
}

void pool_member_names(Pools *pools)
{
    const Classes *classes = &pools->bytecode->classes;
    for (uint32_t i = 0; i < classes->count; i++) {
        pool_members(pools, &classes->items[i].own_fields);
        pool_members(pools, &classes->items[i].own_methods);
        pool_members(pools, &classes->items[i].own_signatures);
    }
}
