// Two Ops that often follow each other share one dispatch. The second stays in its place, so a jump
// can still lead to it.
//
// The last column says which operand of the second must be the result of the first, if any. That
// value is then handed over in registers, and its tag often needs no second check.
#pragma once

// clang-format off
// What a value is commonly used for, right after it is read or computed.
#define THEN_USED(X, first) \
    X(first, ADD, B) X(first, ADD_INT, A) X(first, MUL, B) X(first, RETURN, A)
#define THEN_TESTED(X, first) \
    X(first, IF_LT, A) X(first, IF_LT, B) X(first, IF_LE, A) X(first, IF_LE, B) \
    X(first, IF_EQ_INT, A) X(first, IF_NE_INT, A)
#define THEN_INDEXED(X, first) \
    X(first, GET_INDEX, A) X(first, SET_INDEX, A)
#define THEN_STORED(X, first) \
    X(first, SET_FIELD, B) X(first, SET_GLOBAL, A) X(first, SET_CAPTURE, A) X(first, SET_INDEX, C) \
    X(first, RETURN, A)
#define THEN_USED_AS_FLOAT(X, first) \
    X(first, ADD_FLOATS, A) X(first, ADD_FLOATS, B) X(first, SUB_FLOATS, A) X(first, SUB_FLOATS, B) \
    X(first, MUL_FLOATS, A) X(first, MUL_FLOATS, B)
#define THEN_CALLING(X, first) \
    X(first, CALL, NONE) X(first, CALL_FUNCTION, NONE) X(first, CALL_METHOD, NONE)
#define THEN_LOOPING(X, first) \
    X(first, NEXT, NONE) X(first, NEXT_ELEMENT, NONE)

// The first that fits is taken.
#define PAIRS(X) \
    THEN_USED(X, GET_INDEX) THEN_TESTED(X, GET_INDEX) THEN_INDEXED(X, GET_INDEX) \
        X(GET_INDEX, IF_TRUE, A) X(GET_INDEX, IF_FALSE, A) X(GET_INDEX, SET_INDEX, C) \
        X(GET_INDEX, GET_INDEX, NONE) X(GET_INDEX, ADD_INT, NONE) X(GET_INDEX, SUB_INT, NONE) \
    THEN_USED(X, GET_FIELD) X(GET_FIELD, ADD, A) X(GET_FIELD, GET_INDEX, A) \
        X(GET_FIELD, IF_EQ_TAG, A) X(GET_FIELD, IF_NE_TAG, A) X(GET_FIELD, MUL_FLOATS, B) \
        X(GET_FIELD, GET_FIELD, NONE) X(GET_FIELD, MOVE, NONE) \
    THEN_USED(X, GET_GLOBAL) THEN_INDEXED(X, GET_GLOBAL) X(GET_GLOBAL, ADD, A) \
        X(GET_GLOBAL, MUL_INT, A) X(GET_GLOBAL, GET_GLOBAL, NONE) \
    THEN_USED(X, GET_CAPTURE) X(GET_CAPTURE, ADD, A) X(GET_CAPTURE, CALL, A) \
        X(GET_CAPTURE, GET_CAPTURE, NONE) \
    X(GET_CHARACTER, IF_EQ_CHARACTER, A) X(GET_CHARACTER, IF_NE_CHARACTER, A) \
    X(HAS, IF_TRUE, A) X(HAS, IF_FALSE, A) \
    X(LEN, IF_LT, B) X(LEN, IF_LE, A) \
    X(CONSTANT, RETURN, A) X(CONSTANT, SET_INDEX, C) X(CONSTANT, SET_FIELD, B) X(CONSTANT, PUSH, B) \
        X(CONSTANT, IF_ANY, NONE) X(CONSTANT, CALL_METHOD, NONE) \
    THEN_CALLING(X, MOVE) X(MOVE, MOVE, NONE) X(MOVE, ADD_INT, NONE) \
    THEN_STORED(X, ADD) THEN_LOOPING(X, ADD) X(ADD, MOD_INT, A) X(ADD, GET_INDEX, B) \
    THEN_STORED(X, ADD_INT) THEN_LOOPING(X, ADD_INT) X(ADD_INT, GET_INDEX, B) X(ADD_INT, MOD_INT, A) \
        X(ADD_INT, IF_LT, A) X(ADD_INT, IF_LE, A) X(ADD_INT, IF_LT_INT, A) X(ADD_INT, IF_LE_INT, A) \
        X(ADD_INT, IF_NE_INT, NONE) X(ADD_INT, GET_GLOBAL, NONE) X(ADD_INT, JUMP, NONE) \
    X(SUB_INT, GET_INDEX, B) X(SUB_INT, CALL_FUNCTION, NONE) X(SUB_INT, IF_GE_INT, A) \
    X(MUL, ADD, A) X(MUL, ADD, B) X(MUL, MOD_INT, A) X(MUL, RETURN, A) \
    X(MUL_INT, ADD, A) X(MUL_INT, ADD_INT, A) X(MUL_INT, MOD_INT, A) \
    X(MOD_INT, IF_EQ_INT, A) X(MOD_INT, IF_NE_INT, A) X(MOD_POWER, IF_EQ_INT, A) X(MOD_POWER, IF_NE_INT, A) \
    THEN_USED_AS_FLOAT(X, MUL_FLOATS) X(MUL_FLOATS, MUL_FLOATS, NONE) X(MUL_FLOAT, MUL_FLOATS, A) \
    X(ADD_FLOATS, SET_FIELD, B) X(SUB_FLOATS, SET_FIELD, B) X(SUB_FLOATS, ADD_FLOATS, A) \
    X(RANGE_TO, ITERATE, A) X(RANGE, ITERATE, A) \
    X(COMPARE, RETURN, A) \
    THEN_LOOPING(X, SET_INDEX) X(SET_INDEX, ADD_INT, NONE) X(PUSH, NEXT, NONE) \
    X(SET_FIELD, SET_FIELD, NONE) X(SET_FIELD, RETURN, NONE)
// clang-format on
