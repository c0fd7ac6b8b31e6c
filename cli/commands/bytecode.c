// `ite bytecode`: the listing.
#include <string.h>

#include "cli/load.h"
#include "codegen/bytecode/listing.h"
#include "vm/fused/fuse.h"

// The context has, for each function, what fuse_describe() gave.
static void write_fused(void *context, Buffer *remark, uint32_t function, uint32_t offset)
{
    const char *description = ((const char ***)context)[function][offset];
    if (!description || strcmp(description, "plain") != 0)
        buffer_add_visible(remark, text_of(description ? description : "^"));
}

static Remarks describe_fusing(Arena *arena, const Bytecode *bytecode)
{
    const char ***descriptions = ARENA_ARRAY(arena, const char **, bytecode->functions.count);
    for (uint32_t i = 0; i < bytecode->functions.count; i++)
        descriptions[i] = fuse_describe(arena, bytecode, bytecode->functions.items[i]);
    return (Remarks){descriptions, write_fused};
}

static Status run(Invocation *invocation)
{
    Compilation program;
    Status status = load_program(invocation, invocation->operands.items[0], STAGE_BYTECODE,
                                 STAGE_BYTECODE, &program);
    if (status != STATUS_FINE)
        return status;

    Remarks fusing = {0};
    if (option_given(invocation, "fused"))
        fusing = describe_fusing(invocation->arena, program.bytecode);
    const Remarks *remarks = fusing.write ? &fusing : NULL;
    if (format_is(invocation, "json"))
        listing_print_json(invocation->out, program.bytecode, remarks);
    else
        listing_print(invocation->out, program.bytecode, remarks);
    return STATUS_FINE;
}

const Command bytecode_command = {
    .name = "bytecode",
    .rank = 80,
    .operands = "FILE",
    .summary = "list the instructions for the stack machine",
    .details = "A `*` marks the first instruction of each step, and `@` gives its place in the "
               "source. The listing is also an assembly language: save it as FILE.ita, change it, "
               "and run it.",
    .examples = "ite bytecode examples/bytecode/gcd.ite\n"
                "ite bytecode examples/bytecode/gcd.ite -o gcd.ita\n"
                "ite bytecode examples/bytecode/gcd.ite --fused",
    .formats = "text|json",
    .takes = TAKES_ORDER | TAKES_OUTPUT,
    .options = (const Option[]){{.name = "fused",
                                 .help = "note the superinstructions that the VM makes; `^` "
                                         "continues the one above"},
                                {0}},
    .run = run,
};
