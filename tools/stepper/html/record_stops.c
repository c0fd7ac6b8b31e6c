// Records the stops, which run.js reads. What is the same at every visit of a stop, such as its
// range and its words, is a point and is written once. For each stop the packed numbers are:
//
//   point, flags and the count of new terms, [call, depth], [result, its range], (term, value)...
//
// The new terms are those of the frame's expression that were finished since its last stop.
#include "tools/stepper/html/recording.h"

enum {
    STARTS_EVALUATION = 1 << 0,
    CHANGES_CALL = 1 << 1,
    HAS_RESULT = 1 << 2,
    ENTERS_LINE = 1 << 3,
    NEWS_SHIFT = 4,
    // A term's state, where it has no value, as the payload of PACKED_NOTHING.
    FOUND_PLACE = 1,
    SKIPPED = 2,
};

typedef struct {
    uint32_t kind, plan, term;
    uint32_t edge; // as recording_edge_id() gives it
    Range range;
} PointKey;

typedef struct {
    PointKey key;
    const char *action;
} StopPoint;

typedef struct {
    Recording *recording;
    Buffer packed;
    Table point_ids;
    VECTOR(StopPoint) points;
    bool *is_tree_used; // by the id of its root
    uint64_t count, call;
    Range last_range;
    RunEnd end;
} StopsState;

static void *start(Recording *recording)
{
    StopsState *state = ARENA_NEW(recording->arena, StopsState);
    state->recording = recording;
    state->is_tree_used =
        ARENA_ARRAY(recording->arena, bool, recording->debuggee->terms.list.count);
    return state;
}

static void use_tree(StopsState *state, const Term *root)
{
    enum { TERM_SIZE = 140 }; // in JSON, about
    if (!state->is_tree_used[root->id])
        state->recording->page->size += (size_t)root->size * TERM_SIZE;
    state->is_tree_used[root->id] = true;
}

static uint32_t point_of(StopsState *state, const Stop *stop)
{
    enum { POINT_SIZE = 150 };
    Recording *recording = state->recording;
    PointKey key = {stop->kind, stop->plan->id, stop->term ? stop->term->id : NO_INDEX,
                    recording_edge_id(recording, stop->edge), stop->range};
    uint32_t *id =
        table_at(recording->arena, &state->point_ids, (Text){(const char *)&key, sizeof key});
    if (*id != NO_INDEX)
        return *id;
    Buffer action = {0};
    stop_write_action(&action, recording->debuggee, stop);
    recording->page->size += POINT_SIZE + action.length;
    *id = state->points.count;
    VECTOR_PUSH(recording->arena, &state->points,
                (StopPoint){key, buffer_finish(&action, recording->arena).bytes});
    if (stop->term)
        use_tree(state, stop->term->root);
    return *id;
}

static void pack_news(StopsState *state, const Stop *stop)
{
    HtmlPage *page = state->recording->page;
    const Evaluation *evaluation = stop->evaluation;
    for (uint32_t i = stop->first_new_term; i < evaluation->finished_count; i++) {
        const Term *term = evaluation->finished[i];
        TermState term_state = evaluation_state(evaluation, term);
        pack_number(page, &state->packed, term->id - term->root->id);
        pack_number(page, &state->packed,
                    term_state == TERM_HAS_VALUE
                        ? packed_text(page, evaluation_value(evaluation, term))
                        : packed_value(PACKED_NOTHING,
                                       term_state == TERM_IS_PLACE ? FOUND_PLACE : SKIPPED));
    }
}

// Mostly the result is that of the stop before, which a 0 says.
static void pack_result(StopsState *state, const Stop *stop)
{
    HtmlPage *page = state->recording->page;
    Range range = stop->result_range;
    pack_number(page, &state->packed, packed_text(page, stop->result));
    if (range_equals(range, state->last_range)) {
        pack_number(page, &state->packed, 0);
        return;
    }
    pack_number(page, &state->packed, range.start.line + UINT64_C(1));
    pack_number(page, &state->packed, range.start.column);
    pack_difference(page, &state->packed, (int64_t)range.end.line - range.start.line);
    pack_number(page, &state->packed, range.end.column);
}

static void record_stop(void *context, const Stop *stop)
{
    StopsState *state = context;
    HtmlPage *page = state->recording->page;
    uint64_t news = stop->evaluation ? stop->evaluation->finished_count - stop->first_new_term : 0;
    pack_number(page, &state->packed, point_of(state, stop));
    pack_number(page, &state->packed,
                news << NEWS_SHIFT | (stop->starts_evaluation ? STARTS_EVALUATION : 0) |
                    (stop->call != state->call ? CHANGES_CALL : 0) |
                    (stop->result.bytes ? HAS_RESULT : 0) | (stop->enters_line ? ENTERS_LINE : 0));
    if (stop->call != state->call) {
        pack_difference(page, &state->packed, (int64_t)(stop->call - state->call));
        pack_number(page, &state->packed, stop->depth);
    }
    if (stop->result.bytes)
        pack_result(state, stop);
    if (stop->evaluation)
        pack_news(state, stop);
    state->count++;
    state->call = stop->call;
    state->last_range = stop->range;
    state->end = stop->end;
}

static void write_point(JsonWriter *json, const Debuggee *debuggee, const StopPoint *point)
{
    static const char *const kinds[] = {
        [STOP_STEP] = "step",   [STOP_READ] = "read", [STOP_PLACE] = "place",
        [STOP_STORE] = "store", [STOP_JUMP] = "jump", [STOP_END] = "end"};
    const StepPlan *plan = &debuggee->plans.items[point->key.plan];
    json_begin_object(json, NULL);
    json_put_string(json, "kind", kinds[point->key.kind]);
    json_put_string(json, "action", point->action);
    json_put_range(json, "range", point->key.range);
    json_put_int(json, "function", plan->function);
    json_put_int(json, "block", plan->site->block);
    json_put_string(json, "blockName", plan->block_name);
    json_put_int(json, "operation", plan->site->operation);
    if (point->key.edge)
        json_put_int(json, "edge", point->key.edge);
    if (point->key.term != NO_INDEX) {
        const Term *term = debuggee->terms.list.items[point->key.term];
        json_put_int(json, "tree", term->root->id);
        json_put_int(json, "term", term->id - term->root->id);
    }
    json_end_object(json);
}

static void write_term(JsonWriter *json, const Term *term)
{
    json_begin_object(json, NULL);
    json_put_string(json, "label", term->label);
    json_put_range(json, "range", term->range);
    if (!range_equals(term->range, term->outer_range))
        json_put_range(json, "outer", term->outer_range);
    json_put_int(json, "size", term->size);
    if (term->kind == TERM_CONSTANT)
        json_put_bool(json, "isConstant", true);
    if (term->wanted != WANTED_VALUE)
        json_put_string(json, "wanted", term->wanted == WANTED_PLACE ? "place" : "both");
    json_begin_array(json, "turns");
    for (uint32_t i = 0; i < term->operand_count; i++)
        json_put_int(json, NULL, term->turns[i]->id - term->root->id);
    json_end_array(json);
    json_end_object(json);
}

static void write_trees(JsonWriter *json, const StopsState *state)
{
    const Terms *terms = &state->recording->debuggee->terms;
    json_begin_object(json, "trees");
    for (uint32_t root = 0; root < terms->list.count; root++) {
        if (!state->is_tree_used[root])
            continue;
        json_begin_array(json, arena_format(state->recording->arena, "%u", (unsigned)root));
        for (uint32_t i = 0; i < terms->list.items[root]->size; i++)
            write_term(json, terms->list.items[root + i]);
        json_end_array(json);
    }
    json_end_object(json);
}

static void finish(void *context, JsonWriter *json)
{
    StopsState *state = context;
    json_put_int(json, "count", (int64_t)state->count);
    json_put_string(json, "ending",
                    state->end == RUN_FINISHED  ? "finished"
                    : state->end == RUN_STOPPED ? "cut"
                                                : "failed");
    json_begin_array(json, "points");
    for (uint32_t i = 0; i < state->points.count; i++)
        write_point(json, state->recording->debuggee, &state->points.items[i]);
    json_end_array(json);
    write_trees(json, state);
    json_packed(json, "packed", &state->packed);
}

const Recorder stops_recorder = {
    .name = "stops", .start = start, .stop = record_stop, .finish = finish};
