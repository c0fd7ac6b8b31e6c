// Constants as every JSON format of Ite writes them.
#pragma once

#include "base/json.h"
#include "lang/constant.h"

// A tagged string such as {"int": "1"}, because JSON tools round numbers.
void constant_write_json(JsonWriter *json, const char *key, Constant constant);

// The member of that object alone, for an object that has others.
void constant_write_json_member(JsonWriter *json, Constant constant);
