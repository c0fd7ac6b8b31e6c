// The start and the end of an evaluation. Whatever ends it early jumps straight back here.
#include <string.h>

#include "tests/random/evaluator/world.h"

void world_end(World *world, EvaluationEnd end)
{
    world->result.end = end;
    world->result.at = end == EVALUATION_FAILED ? world->at : (Position){0};
    longjmp(world->end, 1);
}

void world_spend(World *world, int64_t effort)
{
    if (effort > world->options.effort)
        world_end(world, EVALUATION_GAVE_UP);
    world->options.effort -= effort;
}

void binding_add(World *world, Binding **environment, AstName name, Datum value)
{
    Binding *binding = ARENA_NEW(world->arena, Binding);
    *binding = (Binding){name.text, name.range.start, value, *environment};
    *environment = binding;
}

Binding *binding_find(Binding *environment, const char *name)
{
    while (environment && strcmp(environment->name, name) != 0)
        environment = environment->outer;
    return environment;
}

static void run_file(World *world)
{
    Activation top = {.function.code = &(AstFunction){.body = (AstNode *)world->file}};
    binding_add(world, &world->statics, (AstName){.text = "done"}, THE_END);
    for (uint32_t i = 0; i < world->file->seq.items.count; i++) {
        const AstNode *item = world->file->seq.items.items[i];
        if (item->kind == AST_CLASS)
            declare_statics(world, item->class_declaration);
        if (item->kind == AST_FUNCTION)
            binding_add(world, &world->statics, item->function->name,
                        evaluate_function(world, &top, item->function));
        for (uint32_t d = 0; item->kind == AST_VAR && d < item->declarators.count; d++)
            binding_add(world, &world->statics, item->declarators.items[d].name, NOTHING);
    }
    if (setjmp(world->end) == 0)
        execute_statement(world, &top, world->file);
}

Evaluated evaluate_program(Arena *arena, const Ast *ast, const EvaluationOptions *options)
{
    World world = {.arena = arena, .options = *options, .file = ast->files.items[0]};
    run_file(&world);
    buffer_free(&world.scratch);
    world.result.output = buffer_finish(&world.output, arena);
    return world.result;
}
