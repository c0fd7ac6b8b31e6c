// What the built-ins do to the cells. None of them calls a function, but some hold or move one.
#include "cfg/icfg/flow.h"

void add_builtin_rules(Use *use, Builtin builtin)
{
    Solver *solver = &use->flow->solver;
    const Operand *arguments = use->arguments;
    switch (builtin) {
    case BUILTIN_MAP: use_make(use, ABSTRACT_CONTAINER); break;
    case BUILTIN_LIST:
        solver_flow(solver, use_cell(use, arguments[1]), use_make(use, ABSTRACT_CONTAINER));
        break;
    case BUILTIN_ARGS:
    case BUILTIN_KEYS:
    case BUILTIN_SPLIT:
        solver_add(solver, use_make(use, ABSTRACT_CONTAINER), flow_sequence(use->flow));
        break;
    case BUILTIN_PUSH:
        use_watch(use, arguments[0], rule_write_element, use_cell(use, arguments[1]));
        break;
    case BUILTIN_POP: use_watch(use, arguments[0], rule_read_element, use->result); break;
    case BUILTIN_SLICE: use_watch(use, arguments[0], rule_copy, NO_INDEX); break;
    case BUILTIN_ITER:
        use_watch(use, arguments[0], rule_read_element, use_make(use, ABSTRACT_ITERATOR));
        break;
    case BUILTIN_WEAK:
        solver_flow(solver, use_cell(use, arguments[0]), use_make(use, ABSTRACT_WEAK));
        break;
    case BUILTIN_READ_LINE:
    case BUILTIN_RANGE:
    case BUILTIN_STR:
    case BUILTIN_TYPE:
    case BUILTIN_FIXED:
    case BUILTIN_CHR: use_give(use, flow_sequence(use->flow)); break;
    // There is no default, so that the compiler asks for the rules of a new built-in.
    case BUILTIN_PRINT:
    case BUILTIN_WRITE:
    case BUILTIN_LEN:
    case BUILTIN_HAS:
    case BUILTIN_REMOVE:
    case BUILTIN_INT:
    case BUILTIN_FLOAT:
    case BUILTIN_ABS:
    case BUILTIN_MIN:
    case BUILTIN_MAX:
    case BUILTIN_SQRT:
    case BUILTIN_ORD:
    case BUILTIN_ASSERT:
    case BUILTIN_GC:
    case BUILTIN_FREE:
    case BUILTIN_COUNT: break;
    }
}
