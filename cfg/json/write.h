// Writes a CFG in the format `ite-cfg`, which docs/cfg-json.md describes. It holds all that is
// needed to run the program, and refers to everything by name, so that a pass can move things.
#pragma once

#include "base/json.h"
#include "cfg/cfg.h"

// The latest. A file says that it is version 1 unless it has a phi, so older passes can read it.
enum { CFG_JSON_VERSION = 2 };

// `cfg` may be NULL.
uint32_t cfg_json_version(const Cfg *cfg);

// A view of a CFG can add members of its own; a reader skips them. Any function may be NULL.
typedef struct {
    void *context;
    void (*program)(void *context, JsonWriter *json);
    void (*function)(void *context, JsonWriter *json, uint32_t function);
    void (*block)(void *context, JsonWriter *json, uint32_t function, uint32_t block);
    void (*edge)(void *context, JsonWriter *json, uint32_t function, uint32_t block, uint32_t edge);
} CfgJsonExtras;

// Writes every function where `only_function` is NO_INDEX. `extras` may be NULL.
void cfg_write_json(FILE *out, const Cfg *cfg, uint32_t only_function, const CfgJsonExtras *extras);

// The same as a value inside other JSON.
void cfg_put_json(JsonWriter *out, const char *key, const Cfg *cfg, uint32_t only_function,
                  const CfgJsonExtras *extras);

// Both write the members of an object that the caller begins and ends.
void operation_write_json_members(JsonWriter *json, const Cfg *cfg, const Function *function,
                                  const Operation *operation);
void edge_write_json_members(JsonWriter *json, const Edge *edge, const char *target_id);

const char *function_kind_name(FunctionKind kind);
const char *jump_kind_name(JumpKind kind);
