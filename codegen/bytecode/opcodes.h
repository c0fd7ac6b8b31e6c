// The instruction set, listed once: the enum, the listing, the assembler, the verifier and the
// manual's table are all derived from it. Bytecode files store an instruction's position in this
// list, so a new one goes at the end.
#pragma once

#include <stdint.h>

// What an instruction's arguments `a` and `b` are.
typedef enum {
    ARG_NONE,
    ARG_COUNT,    // of further values that it pops
    ARG_CONSTANT, // an index into the program's constants
    ARG_NAME,     // into its field and method names
    ARG_GLOBAL,
    ARG_FUNCTION, // a file-level function
    ARG_CLOSURE,  // a nested function; the instruction pops one box for each of its captures
    ARG_CLASS,
    ARG_BUILTIN,
    ARG_SLOT,
    ARG_LOOP, // the first of the two slots that hold the source and position of a `for ... in`
    ARG_CAPTURE,
    ARG_TARGET, // an instruction of the same function
    ARG_TABLE,  // one of the function's switch tables
    ARG_METHOD, // one of the program's method slots
} ArgumentKind;

// X(opcode, mnemonic, a, b, pops, pushes, stack effect, meaning)
// clang-format off
#define OPCODES(X) \
    X(CONST,         "const",         CONSTANT, NONE,   0, 1, "-- k",             "push a constant") \
    X(FUNCTION,      "function",      FUNCTION, NONE,   0, 1, "-- f",             "push a file-level function") \
    X(BUILTIN,       "builtin",       BUILTIN,  NONE,   0, 1, "-- f",             "push a built-in function") \
    X(POP,           "pop",           NONE,     NONE,   1, 0, "v --",             "drop a value") \
    X(DUP,           "dup",           NONE,     NONE,   1, 2, "v -- v v",         "copy the top value") \
    X(SWAP,          "swap",          NONE,     NONE,   2, 2, "a b -- b a",       "exchange the top two values") \
    X(LOAD,          "load",          SLOT,     NONE,   0, 1, "-- v",             "read a slot") \
    X(TAKE,          "take",          SLOT,     NONE,   0, 1, "-- v",             "read a slot for the last time, and leave nil there") \
    X(STORE,         "store",         SLOT,     NONE,   1, 0, "v --",             "write a slot") \
    X(NEW_BOX,       "new_box",       SLOT,     NONE,   1, 0, "v --",             "put a new box that holds v into a slot") \
    X(LOAD_BOX,      "load_box",      SLOT,     NONE,   0, 1, "-- v",             "read the box in a slot") \
    X(STORE_BOX,     "store_box",     SLOT,     NONE,   1, 0, "v --",             "write the box in a slot") \
    X(REF_BOX,       "ref_box",       SLOT,     NONE,   0, 1, "-- r",             "push the box in a slot, as a ref") \
    X(LOAD_CAPTURE,  "load_capture",  CAPTURE,  NONE,   0, 1, "-- v",             "read a box of the running closure") \
    X(STORE_CAPTURE, "store_capture", CAPTURE,  NONE,   1, 0, "v --",             "write a box of the running closure") \
    X(REF_CAPTURE,   "ref_capture",   CAPTURE,  NONE,   0, 1, "-- r",             "push a box of the running closure, as a ref") \
    X(LOAD_GLOBAL,   "load_global",   GLOBAL,   NONE,   0, 1, "-- v",             "read a global") \
    X(STORE_GLOBAL,  "store_global",  GLOBAL,   NONE,   1, 0, "v --",             "write a global") \
    X(REF_GLOBAL,    "ref_global",    GLOBAL,   NONE,   0, 1, "-- r",             "push a ref to a global") \
    X(ADD,           "add",           NONE,     NONE,   2, 1, "a b -- a+b",       "add numbers, or join strings or lists") \
    X(SUB,           "sub",           NONE,     NONE,   2, 1, "a b -- a-b",       "subtract") \
    X(MUL,           "mul",           NONE,     NONE,   2, 1, "a b -- a*b",       "multiply") \
    X(DIV,           "div",           NONE,     NONE,   2, 1, "a b -- a/b",       "divide") \
    X(MOD,           "mod",           NONE,     NONE,   2, 1, "a b -- a%b",       "take the remainder") \
    X(AND,           "and",           NONE,     NONE,   2, 1, "a b -- a&b",       "bitwise and") \
    X(OR,            "or",            NONE,     NONE,   2, 1, "a b -- a|b",       "bitwise or") \
    X(XOR,           "xor",           NONE,     NONE,   2, 1, "a b -- a^b",       "bitwise exclusive or") \
    X(SHL,           "shl",           NONE,     NONE,   2, 1, "a b -- a<<b",      "shift left") \
    X(SHR,           "shr",           NONE,     NONE,   2, 1, "a b -- a>>b",      "shift right, keeping the sign") \
    X(EQ,            "eq",            NONE,     NONE,   2, 1, "a b -- a==b",      "equal") \
    X(NE,            "ne",            NONE,     NONE,   2, 1, "a b -- a!=b",      "not equal") \
    X(LT,            "lt",            NONE,     NONE,   2, 1, "a b -- a<b",       "less") \
    X(LE,            "le",            NONE,     NONE,   2, 1, "a b -- a<=b",      "less or equal") \
    X(GT,            "gt",            NONE,     NONE,   2, 1, "a b -- a>b",       "greater") \
    X(GE,            "ge",            NONE,     NONE,   2, 1, "a b -- a>=b",      "greater or equal") \
    X(NEG,           "neg",           NONE,     NONE,   1, 1, "a -- -a",          "negate a number") \
    X(NOT,           "not",           NONE,     NONE,   1, 1, "a -- !a",          "negate a bool") \
    X(COMPLEMENT,    "complement",    NONE,     NONE,   1, 1, "a -- ~a",          "flip every bit") \
    X(LIST,          "list",          COUNT,    NONE,   0, 1, "v... -- l",        "make a list") \
    X(CLOSURE,       "closure",       CLOSURE,  NONE,   0, 1, "r... -- f",        "make a closure from the boxes that it captures") \
    X(GET_INDEX,     "get_index",     NONE,     NONE,   2, 1, "a i -- a[i]",      "read an element") \
    X(SET_INDEX,     "set_index",     NONE,     NONE,   3, 0, "a i v --",         "write an element") \
    X(REF_INDEX,     "ref_index",     NONE,     NONE,   2, 1, "a i -- &a[i]",     "make a ref to an element") \
    X(GET_FIELD,     "get_field",     NAME,     NONE,   1, 1, "o -- o.name",      "read a field") \
    X(SET_FIELD,     "set_field",     NAME,     NONE,   2, 0, "o v --",           "write a field") \
    X(REF_FIELD,     "ref_field",     NAME,     NONE,   1, 1, "o -- &o.name",     "make a ref to a field") \
    X(GET_REF,       "get_ref",       NONE,     NONE,   1, 1, "r -- *r",          "read through a ref") \
    X(SET_REF,       "set_ref",       NONE,     NONE,   2, 0, "r v --",           "write through a ref") \
    X(REF_REF,       "ref_ref",       NONE,     NONE,   1, 1, "r -- r",           "check that r is a ref to a place that exists") \
    X(CALL,          "call",          COUNT,    NONE,   1, 1, "f v... -- result", "call a function value") \
    X(CALL_FUNCTION, "call_function", FUNCTION, COUNT,  0, 1, "v... -- result",   "call a file-level function") \
    X(CALL_BUILTIN,  "call_builtin",  BUILTIN,  COUNT,  0, 1, "v... -- result",   "call a built-in function") \
    X(CALL_METHOD,   "call_method",   NAME,     COUNT,  1, 1, "o v... -- result", "call a method of o, or the function in its field") \
    X(CALL_SUPER,    "call_super",    NAME,     COUNT,  1, 1, "o v... -- result", "call the next such method after the running class") \
    X(NEW,           "new",           CLASS,    COUNT,  0, 1, "v... -- o",        "make an instance and call its init") \
    X(RETURN,        "return",        NONE,     NONE,   1, 0, "v --",             "leave the function with the result v") \
    X(YIELD,         "yield",         NONE,     NONE,   1, 0, "v --",             "pause the generator and hand v to whoever resumed it") \
    X(JUMP,          "jump",          TARGET,   NONE,   0, 0, "--",               "go on at the target") \
    X(JUMP_IF_TRUE,  "jump_if_true",  TARGET,   NONE,   1, 0, "c --",             "jump if the bool c is true") \
    X(JUMP_IF_FALSE, "jump_if_false", TARGET,   NONE,   1, 0, "c --",             "jump if the bool c is false") \
    X(SWITCH,        "switch",        TABLE,    NONE,   1, 0, "v --",             "jump to the case for v, or to the default") \
    X(ITERATE,       "iterate",       LOOP,     NONE,   1, 0, "v --",             "start a for-in loop over v") \
    X(NEXT,          "next",          LOOP,     TARGET, 0, 1, "-- item",          "push the loop's next item; at its end, push nothing and jump") \
    X(NOP,           "nop",           NONE,     NONE,   0, 0, "--",               "do nothing; it carries a step that needs no instruction") \
    X(CALL_TYPED,    "call_typed",    METHOD,   COUNT,  1, 1, "o v... -- result", "call the method in a slot of the table that o's class keeps for a type") \
    X(NEW_IN,        "new_in",        CLASS,    COUNT,  1, 1, "v... p -- o",      "make an instance in the pool p and call its init")
// clang-format on

typedef enum {
#define X(opcode, mnemonic, a, b, pops, pushes, effect, meaning) BC_##opcode,
    OPCODES(X)
#undef X
        OPCODE_COUNT
} Opcode;

typedef struct {
    const char *mnemonic;
    ArgumentKind a, b;
    uint32_t pops, pushes; // `pops` leaves out what ARG_COUNT and ARG_CLOSURE add
    const char *effect, *meaning;
} OpcodeInfo;

const OpcodeInfo *opcode_info(Opcode opcode);
