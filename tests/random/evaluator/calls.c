// Calls, generators and classes.
#include <string.h>

#include "ast/walk.h"
#include "tests/random/evaluator/world.h"

static bool has_own_yield(const AstNode *node)
{
    if (node->kind == AST_FUNCTION || node->kind == AST_LAMBDA)
        return false;
    for (AstWalk walk = ast_walk(node); ast_walk_next(&walk);)
        if (has_own_yield(walk.child))
            return true;
    return node->kind == AST_YIELD;
}

static Completion run_body(World *world, Activation *call)
{
    Position caller = world->at;
    if (++world->depth > world->options.max_depth)
        world_end(world, EVALUATION_TOO_DEEP);
    Completion completion = execute_statement(world, call, call->function.code->body);
    world->depth--;
    world->at = caller;
    return completion;
}

static Datum invoke(World *world, Callable function, Data arguments)
{
    const AstNames *parameters = &function.code->parameters;
    REQUIRE(world, arguments.count == parameters->count);
    Activation *call = ARENA_NEW(world->arena, Activation);
    *call = (Activation){.function = function, .environment = function.environment};
    for (uint32_t i = 0; i < arguments.count; i++)
        binding_add(world, &call->environment, parameters->items[i], arguments.items[i]);
    if (has_own_yield(function.code->body))
        return (Datum){A_GENERATOR, .generator = call};
    return run_body(world, call) == RETURNS ? call->result : NOTHING;
}

static Datum resume(World *world, Activation *generator)
{
    REQUIRE(world, !generator->is_running);
    generator->is_running = true;
    generator->has_ended = generator->has_ended || run_body(world, generator) != YIELDS;
    generator->is_running = false;
    return generator->has_ended ? THE_END : generator->result;
}

Datum apply_function(World *world, Datum callee, Data arguments)
{
    if (callee.sort == A_BUILTIN)
        return apply_builtin(world, callee.text, arguments);
    REQUIRE(world, callee.sort == A_FUNCTION);
    return invoke(world, *callee.function, arguments);
}

static const AstNode *type_named(const World *world, const char *name)
{
    AstNode *const *item = world->file->seq.items.items;
    while (((*item)->kind != AST_CLASS && (*item)->kind != AST_INTERFACE) ||
           strcmp((*item)->class_declaration->name.text, name) != 0)
        item++;
    return *item;
}

static const AstClass *class_named(const World *world, const char *name)
{
    return type_named(world, name)->class_declaration;
}

static bool descends_from(const World *world, const AstClass *type, const char *ancestor)
{
    for (uint32_t i = 0; i < type->bases.count; i++)
        if (descends_from(world, class_named(world, type->bases.items[i].text), ancestor))
            return true;
    return strcmp(type->name.text, ancestor) == 0;
}

bool datum_has_type(World *world, Datum datum, const char *type)
{
    return datum.sort == AN_INSTANCE &&
           descends_from(world, datum.instance->lineage.items[0], type);
}

static bool is_in_a_tail(const Lineage *lists, uint32_t count, const AstClass *class)
{
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 1; j < lists[i].count; j++)
            if (lists[i].items[j] == class)
                return true;
    return false;
}

// Takes the first head that is in no tail off every list. NULL once all are empty.
static const AstClass *take_head(Lineage *lists, uint32_t count)
{
    const AstClass *head = NULL;
    for (uint32_t i = 0; i < count && !head; i++)
        if (lists[i].count > 0 && !is_in_a_tail(lists, count, lists[i].items[0]))
            head = lists[i].items[0];
    for (uint32_t i = 0; i < count; i++)
        if (lists[i].count > 0 && lists[i].items[0] == head)
            lists[i].items++, lists[i].count--;
    return head;
}

// C3: the class, then the merge of its bases' lineages and of the list of its bases.
static Lineage lineage_of(World *world, const AstClass *class)
{
    uint32_t count = class->bases.count;
    Lineage *lists = ARENA_ARRAY(world->arena, Lineage, count + 1), merged = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (type_named(world, class->bases.items[i].text)->kind == AST_INTERFACE)
            continue;
        const AstClass *base = class_named(world, class->bases.items[i].text);
        lists[i] = lineage_of(world, base);
        VECTOR_PUSH(world->arena, &lists[count], base);
    }
    for (; class; class = take_head(lists, count + 1))
        VECTOR_PUSH(world->arena, &merged, class);
    return merged;
}

static void add_static(World *world, const AstClass *class, AstName name, Datum value)
{
    name.text = arena_format(world->arena, "%s.%s", class->name.text, name.text);
    binding_add(world, &world->statics, name, value);
}

void declare_statics(World *world, const AstClass *class)
{
    for (uint32_t m = 0; m < class->methods.count; m++) {
        if (class->methods.items[m]->kind != AST_STATIC)
            continue;
        const AstNode *member = class->methods.items[m]->value;
        if (member->kind == AST_FUNCTION)
            add_static(world, class, member->function->name,
                       evaluate_function(world, &(Activation){0}, member->function));
        for (uint32_t d = 0; member->kind == AST_VAR && d < member->declarators.count; d++) {
            AstDeclarator variable = member->declarators.items[d];
            add_static(world, class, variable.name,
                       variable.value ? constant_datum(variable.value->constant) : NOTHING);
        }
    }
}

Binding *find_static(World *world, const char *qualified_name)
{
    const char *dot = strchr(qualified_name, '.');
    const char *class = arena_copy(world->arena, qualified_name, (size_t)(dot - qualified_name));
    Lineage lineage = lineage_of(world, class_named(world, class));
    Binding *found = NULL;
    for (uint32_t i = 0; !found && i < lineage.count; i++)
        found = binding_find(world->statics,
                             arena_format(world->arena, "%s%s", lineage.items[i]->name.text, dot));
    return found;
}

// Without `code` where no class from `first` on in the lineage has the method.
static Callable find_method(const Individual *instance, uint32_t first, const char *name)
{
    for (uint32_t i = first; i < instance->lineage.count; i++) {
        const AstClass *class = instance->lineage.items[i];
        for (uint32_t m = 0; m < class->methods.count; m++)
            if (class->methods.items[m]->kind == AST_FUNCTION &&
                strcmp(class->methods.items[m]->function->name.text, name) == 0)
                return (Callable){.code = class->methods.items[m]->function, .home = class};
    }
    return (Callable){0};
}

bool datum_has_method(Datum datum, const char *name)
{
    return datum.sort == AN_INSTANCE && find_method(datum.instance, 0, name).code;
}

static Datum invoke_method(World *world, Datum receiver, uint32_t first, const char *name,
                           Data arguments)
{
    Callable method = find_method(receiver.instance, first, name);
    REQUIRE(world, method.code);
    binding_add(world, &method.environment, (AstName){.text = "this"}, receiver);
    return invoke(world, method, arguments);
}

Datum apply_method(World *world, Datum receiver, const char *name, Data arguments)
{
    if (receiver.sort == AN_INSTANCE) {
        const Binding *field = binding_find(receiver.instance->fields, name);
        return field ? apply_function(world, field->value, arguments)
                     : invoke_method(world, receiver, 0, name, arguments);
    }
    REQUIRE(world, strcmp(name, "next") == 0 && arguments.count == 0);
    if (receiver.sort == A_GENERATOR)
        return resume(world, receiver.generator);
    REQUIRE(world, receiver.sort == AN_ITERATOR);
    Datum item;
    return cursor_advance(world, receiver.cursor, &item) ? item : THE_END;
}

Datum apply_super(World *world, Activation *caller, const char *name, Data arguments)
{
    Datum receiver = binding_find(caller->environment, "this")->value;
    uint32_t home = 0;
    while (receiver.instance->lineage.items[home] != caller->function.home)
        home++;
    return invoke_method(world, receiver, home + 1, name, arguments);
}

Datum instantiate(World *world, const char *class_name, Data arguments)
{
    Individual *instance = ARENA_NEW(world->arena, Individual);
    instance->lineage = lineage_of(world, class_named(world, class_name));
    for (uint32_t i = 0; i < instance->lineage.count; i++) {
        const AstNames *fields = &instance->lineage.items[i]->fields;
        for (uint32_t f = 0; f < fields->count; f++)
            if (!binding_find(instance->fields, fields->items[f].text))
                binding_add(world, &instance->fields, fields->items[f], NOTHING);
    }
    Datum made = {AN_INSTANCE, .instance = instance};
    if (datum_has_method(made, "init"))
        invoke_method(world, made, 0, "init", arguments);
    return made;
}
