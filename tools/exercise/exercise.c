// Generate and test. An attempt starts a draft, adds phrases until it has the features, and then
// more until it has the blocks, which the compiler itself counts. Last it looks for a few calls
// that together take every edge. That shows that no test is constant and no arm is dead.
#include "tools/exercise/exercise.h"

#include <stdlib.h>
#include <string.h>

#include "driver/driver.h"
#include "tools/draw/flows/flows.h"
#include "tools/exercise/draft.h"

enum {
    ATTEMPTS = 2000,
    TRIES = 60, // to add a phrase, in each stage of an attempt
    SAMPLE_CALLS = 48,
    MOST_CALLS = 6,
    MOST_STEPS = 2000, // of a call
    THE_FUNCTION = 1,  // it follows the top level
};

typedef struct {
    ExerciseRequest request;
    Chance chance;
    Arena arena;            // of one attempt
    uint32_t fewest_blocks; // of any exercise that had all the features
} Search;

static bool compile_text(Arena *arena, const char *text, Stage last, Compilation *compilation)
{
    Diagnostics *diagnostics = ARENA_NEW(arena, Diagnostics);
    *diagnostics = (Diagnostics){.arena = arena, .sources = ARENA_NEW(arena, Sources)};
    *compilation = (Compilation){.arena = arena, .diagnostics = diagnostics};
    VECTOR_PUSH(arena, &compilation->files,
                sources_add(arena, diagnostics->sources, "exercise", text_of(text)));
    return compile(compilation, last) == STATUS_FINE;
}

// NO_INDEX if it does not compile, as with a `break` in a loop that is made of jumps.
static uint32_t count_blocks(Search *search, const Draft *draft)
{
    Compilation compiled;
    if (!compile_text(&search->arena, draft_function(&search->arena, draft), STAGE_CFG, &compiled))
        return NO_INDEX;
    return compiled.cfg->functions.items[THE_FUNCTION]->blocks.count;
}

// A class may not have met the other constructs yet, so only `if`, `else` and loops in loops come
// unasked, and one kind of loop where the request needs any.
static Features choose_allowed(Search *search)
{
    static const Features loops[] = {WITH_WHILE, WITH_FOR, WITH_FOR_IN, WITH_DO};
    Features asked = search->request.features;
    if (!asked || search->request.has_others)
        return asked | ~(Features)WITH_GOTO;
    Features allowed = asked | WITH_IF | WITH_ELSE | WITH_NESTED;
    if (asked & (WITH_BREAK | WITH_CONTINUE | WITH_NESTED) && !(asked & WITH_LOOPS))
        allowed |= loops[chance_below(&search->chance, COUNT_OF(loops))];
    return allowed;
}

static bool grow_features(Search *search, Draft *draft)
{
    Features asked = search->request.features;
    for (uint32_t failures = 0; asked & ~draft->features; failures++) {
        Draft grown = *draft;
        if (failures == TRIES)
            return false;
        if (draft_grow(&search->arena, &search->chance, &grown) &&
            grown.features & asked & ~draft->features) {
            *draft = grown;
            failures = 0;
        }
    }
    return true;
}

// Gives the number of blocks that it has reached.
static uint32_t grow_blocks(Search *search, Draft *draft)
{
    uint32_t wanted = search->request.blocks, blocks = count_blocks(search, draft);
    for (uint32_t i = 0; blocks < wanted && i < TRIES; i++) {
        Draft grown = *draft;
        uint32_t more = draft_grow(&search->arena, &search->chance, &grown)
                            ? count_blocks(search, &grown)
                            : NO_INDEX;
        if (more <= wanted) {
            *draft = grown;
            blocks = more;
        }
    }
    return blocks;
}

// Runs the call with this number, and gives a bit for each edge that it took. A function within the
// limit on blocks has fewer than 64 edges.
static uint64_t edges_of_call(View *view, const Compilation *compiled, uint32_t call,
                              uint64_t *all_edges)
{
    RunOptions options = run_options_default();
    options.max_steps = MOST_STEPS;
    MemoryHost host = {.input = text_of(arena_format(compiled->arena, "%u\n", call))};
    RunEnd end =
        flows_run(view, compiled->bytecode, &options, memory_host(&host), compiled->diagnostics);
    uint64_t taken = 0, bit = 1;
    for (uint32_t n = 0; n < view->nodes.count; n++) {
        for (uint32_t e = 0; e < view->nodes.items[n].edges.count; e++, bit <<= 1) {
            const ViewEdge *edge = &view->nodes.items[n].edges.items[e];
            taken |= edge->count > edge->earlier_count ? bit : 0;
        }
    }
    *all_edges = bit - 1;
    return end == RUN_FINISHED ? taken : 0;
}

static uint32_t count_bits(uint64_t bits)
{
    uint32_t count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

// Of many calls by chance, it keeps the one that takes the most new edges, again and again.
static bool add_covering_calls(Search *search, const Draft *draft, Buffer *program)
{
    Arena *arena = &search->arena;
    const char *calls[SAMPLE_CALLS];
    Buffer samples = {0};
    buffer_format(&samples, "%s switch int(read_line()) {", draft_function(arena, draft));
    for (uint32_t i = 0; i < SAMPLE_CALLS; i++) {
        calls[i] = draft_call(arena, &search->chance, draft);
        buffer_format(&samples, " case %u: %s;", i, calls[i]);
    }
    buffer_add_string(&samples, "}");
    Compilation compiled;
    if (!compile_text(arena, buffer_finish(&samples, arena).bytes, STAGE_BYTECODE, &compiled))
        return false;
    View *view = view_of_cfg(arena, compiled.cfg, THE_FUNCTION);
    uint64_t taken[SAMPLE_CALLS], missing = 0;
    for (uint32_t i = 0; i < SAMPLE_CALLS; i++)
        taken[i] = edges_of_call(view, &compiled, i, &missing);

    for (uint32_t kept = 0; kept == 0 || (missing && kept < MOST_CALLS); kept++) {
        uint32_t best = 0;
        for (uint32_t i = 1; i < SAMPLE_CALLS; i++)
            if (count_bits(taken[i] & missing) > count_bits(taken[best] & missing))
                best = i;
        missing &= ~taken[best];
        buffer_format(program, "print(%s);\n", calls[best]);
    }
    return !missing;
}

static bool attempt(Search *search, Buffer *program)
{
    Draft draft;
    Features allowed = choose_allowed(search);
    search->chance.is_terse = chance_below(&search->chance, 2) == 0;
    if (!draft_start(&search->arena, &search->chance, allowed, &draft) ||
        !grow_features(search, &draft))
        return false;
    // A draft of another size matters only to the message about a request that is too small.
    uint32_t blocks = grow_blocks(search, &draft);
    if (blocks != search->request.blocks && blocks >= search->fewest_blocks)
        return false;
    buffer_clear(program);
    buffer_format(program, "// %s\n", draft.theme->comment);
    phrase_lay_out(program, draft_function(&search->arena, &draft));
    buffer_add_string(program, "\n");
    search->chance.is_terse = false;
    if (!add_covering_calls(search, &draft, program))
        return false;
    if (blocks < search->fewest_blocks)
        search->fewest_blocks = blocks;
    return blocks == search->request.blocks;
}

// Gives an empty text if no attempt succeeds. Each has a chance of its own, so it starts with the
// same draft whatever number of blocks is wanted.
static Text search_from(Arena *arena, Search *search, Text seed)
{
    Chance attempts = chance_from(seed);
    Buffer program = {0};
    bool is_found = false;
    for (uint32_t i = 0; i < ATTEMPTS && !is_found; i++) {
        search->chance = (Chance){.state = attempts.state};
        search->chance.state ^= chance_below(&attempts, UINT32_MAX);
        is_found = attempt(search, &program);
        arena_free(&search->arena);
    }
    if (!is_found)
        buffer_clear(&program);
    return buffer_finish(&program, arena);
}

// A request counts as possible if the empty seed meets it. A seed that has no luck with a request
// that is barely possible gets that program too, so no student is ever left without one.
Text exercise_write(Arena *arena, ExerciseRequest request, Text seed)
{
    Search search = {.request = request};
    Text program = search_from(arena, &search, seed);
    return program.length ? program : search_from(arena, &search, text_of(""));
}

static const char *check_possible(Arena *arena, ExerciseRequest *request)
{
    Search search = {.request = *request, .fewest_blocks = NO_INDEX};
    if (search_from(arena, &search, text_of("")).length)
        return NULL;
    search.request.has_others = request->has_others = true;
    if (search_from(arena, &search, text_of("")).length)
        return NULL;
    const char *features = features_list(arena, request->features);
    if (search.fewest_blocks > MOST_EXERCISE_BLOCKS)
        return arena_format(arena, "no exercise has all of %s; ask for fewer features", features);
    if (search.fewest_blocks > request->blocks)
        return arena_format(arena, "an exercise with %s needs at least %u blocks, not %u", features,
                            search.fewest_blocks, request->blocks);
    return arena_format(arena, "no exercise with %s has exactly %u blocks; try one more or fewer",
                        features, request->blocks);
}

const char *exercise_request(Arena *arena, const char *blocks, Names with, ExerciseRequest *request)
{
    *request = (ExerciseRequest){.blocks = USUAL_EXERCISE_BLOCKS};
    if (blocks) {
        unsigned long count = blocks[strspn(blocks, "0123456789")] ? 0 : strtoul(blocks, NULL, 10);
        if (count < 1 || count > MOST_EXERCISE_BLOCKS)
            return arena_format(arena, "--blocks takes a number from 1 to %d",
                                MOST_EXERCISE_BLOCKS);
        request->blocks = (uint32_t)count;
    }
    for (uint32_t i = 0; i < with.count; i++) {
        const char *problem = features_read(arena, with.items[i], &request->features);
        if (problem)
            return problem;
    }
    return check_possible(arena, request);
}
