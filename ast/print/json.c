// The tree as JSON. A node's children stand under their roles, and every name says what it was
// resolved to, so a reader needs no scope rules of its own.
#include "ast/print.h"
#include "ast/walk.h"
#include "lang/constant_json.h"

enum { BROKEN_DEPTH = 3 };

static void write_node(JsonWriter *json, const char *key, const AstNode *node);

static void write_index(JsonWriter *json, const char *key, uint32_t index)
{
    if (index == NO_INDEX)
        json_put_null(json, key);
    else
        json_put_int(json, key, index);
}

static void write_variable_index(JsonWriter *json, const char *key, const Symbol *variable)
{
    write_index(json, key, variable ? variable->index : NO_INDEX);
}

static void write_name(JsonWriter *json, const char *key, const AstName *name)
{
    static const char *const meanings[] = {
        [SYMBOL_VARIABLE] = "variable", [SYMBOL_FUNCTION] = "function", [SYMBOL_CLASS] = "class",
        [SYMBOL_BUILTIN] = "builtin",   [SYMBOL_DONE] = "done",
    };
    const Symbol *symbol = name->symbol;
    json_begin_object(json, key);
    json_put_string(json, "text", name->text);
    json_put_range(json, "range", name->range);
    if (symbol)
        json_put_string(json, "is", meanings[symbol->kind]);
    if (symbol && symbol->kind != SYMBOL_BUILTIN && symbol->kind != SYMBOL_DONE)
        json_put_int(json, "id", symbol->index);
    json_end_object(json);
}

static void write_names(JsonWriter *json, const char *key, const AstNames *names)
{
    json_begin_array(json, key);
    for (uint32_t i = 0; i < names->count; i++)
        write_name(json, NULL, &names->items[i]);
    json_end_array(json);
}

static void write_function_head(JsonWriter *json, const AstFunction *function)
{
    if (function->name.text)
        write_name(json, "name", &function->name);
    json_put_int(json, "function", function->index);
    write_names(json, "params", &function->parameters);
}

static void write_class_head(JsonWriter *json, const AstClass *class)
{
    write_name(json, "name", &class->name);
    write_names(json, "bases", &class->bases);
    write_names(json, "fields", &class->fields);
}

static void write_label(JsonWriter *json, const AstName *name, const AstLabel *label)
{
    write_name(json, "name", name);
    json_put_int(json, "label", label->index);
}

// What a node holds besides its children.
static void write_details(JsonWriter *json, const AstNode *node)
{
    switch (node->kind) {
    case AST_CONSTANT: constant_write_json(json, "value", node->constant); break;
    case AST_NAME: write_name(json, "name", &node->name); break;
    case AST_UNARY: json_put_string(json, "op", operator_spelling(node->unary.op)); break;
    case AST_BINARY: json_put_string(json, "op", operator_spelling(node->binary.op)); break;
    case AST_ASSIGN: json_put_string(json, "op", ast_assign_spelling(&node->assign)); break;
    case AST_FIELD: write_name(json, "name", &node->field.name); break;
    case AST_METHOD_CALL:
        write_name(json, "name", &node->call.name);
        if (node->call.type)
            write_name(json, "type", node->call.type);
        break;
    case AST_SUPER_CALL:
    case AST_NEW: write_name(json, "name", &node->call.name); break;
    case AST_SEQ: json_put_bool(json, "statement", node->seq.is_block); break;
    case AST_ITE: json_put_bool(json, "statement", node->ite.is_statement); break;
    case AST_LAMBDA:
    case AST_FUNCTION: write_function_head(json, node->function); break;
    case AST_CLASS: write_class_head(json, node->class_declaration); break;
    case AST_INTERFACE:
        write_name(json, "name", &node->class_declaration->name);
        write_names(json, "bases", &node->class_declaration->bases);
        break;
    case AST_SIGNATURE:
        write_name(json, "name", &node->function->name);
        write_names(json, "params", &node->function->parameters);
        break;
    case AST_FOR_IN:
        write_name(json, "name", &node->for_in.variable);
        write_variable_index(json, "state", node->for_in.state);
        break;
    case AST_LABEL:
        write_label(json, &node->label.name, &node->label);
        write_variable_index(json, "scope", node->label.scope);
        break;
    case AST_GOTO: write_label(json, &node->jump.name, node->jump.target); break;
    default: break;
    }
}

// False past the node's last part.
static bool write_part(JsonWriter *json, const AstNode *node, uint32_t index)
{
    AstPart part;
    if (!ast_part(node, index, &part))
        return false;
    if (!part.is_list) {
        write_node(json, part.role, part.count ? part.nodes[0] : NULL);
        return true;
    }
    json_begin_array(json, part.role);
    for (uint32_t i = 0; i < part.count; i++)
        write_node(json, NULL, part.nodes[i]);
    json_end_array(json);
    return true;
}

static void write_declarators(JsonWriter *json, const AstNode *node)
{
    json_begin_array(json, "declarators");
    for (uint32_t i = 0; i < node->declarators.count; i++) {
        json_begin_object(json, NULL);
        write_name(json, "name", &node->declarators.items[i].name);
        write_part(json, node, i);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_arms(JsonWriter *json, const AstNode *node)
{
    write_part(json, node, 0);
    json_begin_array(json, "arms");
    for (uint32_t i = 0; i < node->switch_statement.arms.count; i++) {
        json_begin_object(json, NULL);
        json_put_range(json, "range", node->switch_statement.arms.items[i].range);
        write_part(json, node, 2 * i + 1);
        write_part(json, node, 2 * i + 2);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_place_in_source(JsonWriter *json, const AstNode *node)
{
    json_put_int(json, "line", node->at.line);
    json_put_int(json, "col", node->at.column);
    json_put_range(json, "range", node->range);
    if (!range_equals(node->range, node->outer_range))
        json_put_range(json, "outer_range", node->outer_range);
}

static void write_node(JsonWriter *json, const char *key, const AstNode *node)
{
    if (!node) {
        json_put_null(json, key);
        return;
    }
    json_begin_object(json, key);
    json_put_string(json, "kind", ast_kind_name(node->kind));
    write_place_in_source(json, node);
    write_details(json, node);
    if (node->kind == AST_VAR) {
        write_declarators(json, node);
    } else if (node->kind == AST_SWITCH) {
        write_arms(json, node);
    } else {
        for (uint32_t i = 0; write_part(json, node, i);)
            i++;
    }
    json_end_object(json);
}

static void write_function(JsonWriter *json, const AstFunction *function)
{
    json_begin_object(json, NULL);
    json_put_int(json, "id", function->index);
    json_put_string(json, "name", function->name.text);
    write_index(json, "enclosing", function->enclosing ? function->enclosing->index : NO_INDEX);
    write_index(json, "class", function->class_index);
    write_variable_index(json, "this", function->receiver);
    json_put_bool(json, "generator", function->is_generator);
    json_begin_array(json, "captures");
    for (uint32_t i = 0; i < function->captures.count; i++)
        write_variable_index(json, NULL, function->captures.items[i]);
    json_end_array(json);
    json_end_object(json);
}

static void write_variable(JsonWriter *json, const Symbol *variable)
{
    json_begin_object(json, NULL);
    json_put_int(json, "id", variable->index);
    json_put_string(json, "name", variable->name[0] ? variable->name : NULL);
    json_put_range(json, "range", variable->range);
    json_put_int(json, "function", variable->owner->index);
    write_variable_index(json, "outer", variable->outer);
    json_put_bool(json, "file_level", variable->is_file_level);
    json_put_bool(json, "captured", variable->is_captured);
    json_put_bool(json, "address_taken", variable->is_address_taken);
    json_put_bool(json, "assigned", variable->is_assigned);
    json_put_bool(json, "assigned_outside", variable->is_assigned_outside);
    json_end_object(json);
}

static bool needs_version_2(const AstNode *node)
{
    if (node->kind == AST_STATIC || node->kind == AST_INTERFACE ||
        (node->kind == AST_METHOD_CALL && node->call.type) ||
        (node->kind == AST_NEW && node->call.pool))
        return true;
    for (AstWalk walk = ast_walk(node); ast_walk_next(&walk);) {
        if (needs_version_2(walk.child))
            return true;
    }
    return false;
}

void ast_write_json(FILE *out, const Ast *ast)
{
    JsonWriter json = {.out = out, .broken_depth = BROKEN_DEPTH};
    json_begin_object(&json, NULL);
    json_put_string(&json, "format", "ite-ast");
    json_put_int(&json, "version", needs_version_2(ast_root(ast)) ? 2 : 1);
    write_node(&json, "tree", ast_root(ast));
    json.broken_depth--; // so that each row of the tables takes one line
    json_begin_array(&json, "functions");
    for (uint32_t i = 0; i < ast->functions.count; i++)
        write_function(&json, ast->functions.items[i]);
    json_end_array(&json);
    json_begin_array(&json, "variables");
    for (uint32_t i = 0; i < ast->variables.count; i++)
        write_variable(&json, ast->variables.items[i]);
    json_end_array(&json);
    json_end_object(&json);
}
