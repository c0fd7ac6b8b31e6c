#include "base/json.h"
#include "tools/orders/report.h"

static void write_names(JsonWriter *json, const char *key, Names names)
{
    json_begin_array(json, key);
    for (uint32_t i = 0; i < names.count; i++)
        json_put_string(json, NULL, names.items[i]);
    json_end_array(json);
}

static void write_position(JsonWriter *json, Position at)
{
    json_put_int(json, "line", at.line);
    json_put_int(json, "col", at.column);
}

static void write_conflicts(JsonWriter *json, const char *key, Conflicts conflicts)
{
    json_begin_array(json, key);
    for (uint32_t i = 0; i < conflicts.count; i++) {
        const Conflict *conflict = &conflicts.items[i];
        json_begin_object(json, NULL);
        write_position(json, conflict->operation->at);
        json_begin_array(json, "operands");
        json_put_int(json, NULL, conflict->first + 1);
        json_put_int(json, NULL, conflict->second + 1);
        json_end_array(json);
        json_put_string(json, "cause", conflict->cause);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_outcome(JsonWriter *json, const OrderOutcome *outcome)
{
    json_begin_object(json, NULL);
    json_put_text(json, "output", outcome->output);
    json_put_int(json, "status", run_end_status(outcome->end));
    write_names(json, "order", outcome->order_values);
    write_conflicts(json, "causes", outcome->causes);
    if (outcome->error) {
        json_begin_object(json, "error");
        write_position(json, outcome->error->at);
        json_put_string(json, "message", outcome->error->message);
        json_end_object(json);
    }
    json_end_object(json);
}

static void write_exploration(JsonWriter *json, const Exploration *exploration)
{
    json_put_bool(json, "complete", exploration->is_complete);
    json_put_int(json, "runs", (int64_t)exploration->runs);
    json_begin_array(json, "outcomes");
    for (uint32_t i = 0; i < exploration->outcomes.count; i++)
        write_outcome(json, &exploration->outcomes.items[i]);
    json_end_array(json);
    write_conflicts(json, "conflicts", exploration->conflicts);
}

void exploration_write_json(FILE *out, const Exploration *exploration)
{
    JsonWriter json = {.out = out, .broken_depth = 2};
    json_begin_object(&json, NULL);
    write_exploration(&json, exploration);
    json_end_object(&json);
}

static void write_index(JsonWriter *json, const char *key, uint32_t index)
{
    if (index == NO_INDEX)
        json_put_null(json, key);
    else
        json_put_int(json, key, index);
}

static void write_tree(JsonWriter *json, const Sources *sources, const ExpressionOrders *orders)
{
    Arena scratch = {0};
    json_begin_array(json, "tree");
    for (uint32_t i = 0; i < orders->tree.count; i++) {
        const TreeNode *node = &orders->tree.items[i];
        json_begin_object(json, NULL);
        json_put_string(json, "text", tree_node_text(&scratch, sources, node));
        json_put_range(json, "range", node->node->range);
        write_index(json, "parent", node->parent);
        json_put_string(json, "operation", node->step.text);
        json_end_object(json);
    }
    json_end_array(json);
    arena_free(&scratch);
}

void expression_orders_write_json(FILE *out, const Sources *sources, const ExpressionOrders *orders)
{
    JsonWriter json = {.out = out, .broken_depth = 2};
    json_begin_object(&json, NULL);
    write_exploration(&json, &orders->exploration);
    write_tree(&json, sources, orders);
    json_put_bool(&json, "all_sequences", orders->has_all_sequences);
    json_begin_array(&json, "sequences");
    for (uint32_t i = 0; i < orders->sequences.count; i++) {
        const Sequence *sequence = &orders->sequences.items[i];
        json_begin_object(&json, NULL);
        write_names(&json, "order", sequence->order_values);
        json_begin_array(&json, "operations");
        for (uint32_t s = 0; s < sequence->steps.count; s++)
            json_put_string(&json, NULL, sequence->steps.items[s].text);
        json_end_array(&json);
        json_put_string(&json, "value", sequence->value);
        write_index(&json, "outcome", sequence->outcome);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
}
