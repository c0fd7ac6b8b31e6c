#include "lang/builtins.h"

#include <string.h>

static const BuiltinSignature signatures[] = {
#define X(id, name, fewest, most) {#name, fewest, most},
    BUILTINS(X)
#undef X
};

const BuiltinSignature *builtin_signature(Builtin builtin)
{
    return &signatures[builtin];
}

bool builtin_accepts(Builtin builtin, uint32_t argument_count)
{
    return argument_count >= signatures[builtin].fewest_arguments &&
           argument_count <= signatures[builtin].most_arguments;
}

Builtin builtin_find(const char *name)
{
    Builtin builtin = 0;
    while (builtin < BUILTIN_COUNT && strcmp(signatures[builtin].name, name) != 0)
        builtin++;
    return builtin;
}
