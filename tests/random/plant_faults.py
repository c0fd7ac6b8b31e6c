"""Shows that the checks of random programs can fail.

Each fault is planted by itself in a copy of the source, which is built and checked until a program
fails. Usage: plant_faults.py FOLDER [WORD], where WORD picks the faults whose names hold it.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
CHECKER = "build/tests/random/random"
MOST_SEEDS = 5000


class Fault(NamedTuple):
    name: str
    path: str
    right: str
    wrong: str


FAULTS = [
    Fault(
        "optimiser: what can fail is dead code",
        "cfg/opt/dead_code.c",
        "if (!behaviour.acts && !behaviour.can_fail)",
        "if (!behaviour.acts)",
    ),
    Fault(
        "optimiser: a new list is an old value",
        "cfg/opt/values.c",
        "if (behaviour.makes_object)",
        "if (false)",
    ),
    Fault(
        "optimiser: a value is reused where it does not dominate",
        "cfg/opt/values.c",
        "dominates(numbering->tree, earlier, block)",
        "true",
    ),
    Fault(
        "optimiser: a phi takes the first of two constants",
        "cfg/opt/constants.c",
        "!constant_identical(a.constant, b.constant))",
        "a.constant.kind != b.constant.kind)",
    ),
    Fault(
        "optimiser: what can fail leaves its loop",
        "cfg/opt/licm.c",
        "if (behaviour.can_fail && !is_first)",
        "if (behaviour.can_fail && !is_first && false)",
    ),
    Fault(
        "optimiser: a function that can fail is inlined",
        "cfg/opt/inline.c",
        "if (behaviour.can_fail)",
        "if (false)",
    ),
    Fault(
        "optimiser: a jump is threaded the wrong way",
        "cfg/opt/simplify.c",
        "from, b), !outcome);",
        "from, b), outcome);",
    ),
    Fault(
        "optimiser: variables that interfere share a place",
        "cfg/opt/coalesce.c",
        "== (a_has_fewer ? b : a))",
        "== NO_INDEX)",
    ),
    Fault(
        "optimiser: an object's variable gets versions",
        "cfg/opt/ssa.c",
        "(facts->types & TYPE_OBJECT)",
        "false",
    ),
    Fault(
        "optimiser: a swap puts nothing aside",
        "cfg/opt/leave_ssa.c",
        "shuffle->pending[variable].saved = spare;",
        "",
    ),
    Fault(
        "optimiser: a critical edge is not split",
        "cfg/opt/leave_ssa.c",
        "shuffle->block = edit_split_edge(editor, from, to);",
        "",
    ),
    Fault(
        "optimiser: a loop changes no memory",
        "cfg/opt/licm.c",
        "if (behaviour.reads & motion->writes)",
        "if (false)",
    ),
    Fault(
        "optimiser: a store changes no element",
        "cfg/opt/behaviour.c",
        ".writes = MEMORY_ELEMENTS | (a",
        ".acts = true, .writes = (a",
    ),
    Fault(
        "optimiser: a copy of a global never goes stale",
        "cfg/opt/copies.c",
        "if (read_at[operand->index] != clock)",
        "if (read_at[operand->index] > clock)",
    ),
    Fault(
        "optimiser: a float plus 0 is that float",
        "cfg/opt/values.c",
        "{OPERATOR_ADD, 0, true, true, TYPE_INT,",
        "{OPERATOR_ADD, 0, true, true, TYPE_NUMBER,",
    ),
    Fault(
        "optimiser: liveness leaps into a loop",
        "cfg/liveness.c",
        "nodes[gate].gate >= limit && nodes[gate].last_source < block",
        "nodes[gate].gate >= limit",
    ),
    Fault(
        "intervals: a bound that falls is not widened",
        "cfg/analysis/interval.c",
        "next.low < old.low ? INT64_MIN : old.low",
        "old.low",
    ),
    Fault(
        "busy: a store ends no expression",
        "cfg/analysis/busy.c",
        "dataflow_kill(flow, effect->store);",
        "",
    ),
    Fault(
        "points-to: the fields of an instance are left out",
        "cfg/analysis/points_to.c",
        "list_cell(tabulation, fields.items[i], row);",
        "list_cell(tabulation, NO_INDEX, row);",
    ),
    Fault(
        "lowering: a store through a ref changes no waiting operand",
        "cfg/lower/expressions.c",
        "+= operation->kind == OP_SET_REF",
        "+= 0",
    ),
    Fault(
        "lowering: resuming a generator changes none of its variables",
        "cfg/lower/expressions.c",
        "(symbol->is_assigned && owner_may_run)",
        "(false && owner_may_run)",
    ),
    Fault(
        "lowering: `continue` skips the test of a `do`",
        "cfg/lower/loops.c",
        "node->loop.body, (LoopExits){.on_break = after, .on_continue = test}",
        "node->loop.body, (LoopExits){.on_break = after, .on_continue = body}",
    ),
    Fault(
        "lowering: a labelled block is never merged",
        "cfg/blocks.c",
        "next->entries == 1 && is_alike",
        "next->entries == 1 && !next->block.labels && is_alike",
    ),
    Fault(
        "fusing: a constant divisor may be zero",
        "vm/fused/fuse/operators.c",
        "&& number <= 0)",
        "&& number < 0)",
    ),
    Fault(
        "strings: a class's name of one character exists twice",
        "vm/program.c",
        "permanent_string(program, arena, text_of(class->name))",
        "permanent_string(&(Program){0}, arena, text_of(class->name))",
    ),
    Fault(
        "fusing: subtraction commutes",
        "vm/fused/fuse/operators.c",
        "commutes = opcode == BC_ADD",
        "commutes = opcode == BC_SUB || opcode == BC_ADD",
    ),
    Fault(
        "fusing: the opposite of a comparison forgets nan",
        "vm/fused/fuse/operators.c",
        "outcomes ^ ALL_OUTCOMES",
        "outcomes ^ (outcomes_ignore_order(outcomes) ? ALL_OUTCOMES : ALL_OUTCOMES - IS_UNORDERED)",
    ),
    Fault(
        "fusing: the fast loop overruns the step limit",
        "vm/fused/loop.c",
        "left -= vm->longest_run;",
        "",
    ),
    Fault(
        "JIT: a type guard lets later tags pass",
        "vm/jit/guards.c",
        "tag_at(memory_of(jit, cell)), IF_EQUAL,",
        "tag_at(memory_of(jit, cell)), IF_NOT_BELOW,",
    ),
    Fault(
        "JIT: the guard on what is read lets later tags pass",
        "vm/jit/guards.c",
        "expect(jit, place, IF_EQUAL, immediate(tag)",
        "expect(jit, place, IF_NOT_BELOW, immediate(tag)",
    ),
    Fault(
        "JIT: a class guard lets later classes pass",
        "vm/jit/guards.c",
        "IF_EQUAL, address_of(shape)",
        "IF_NOT_BELOW, address_of(shape)",
    ),
    Fault(
        "JIT: an index may be the length",
        "vm/jit/places.c",
        "expect(jit, index, IF_BELOW, length",
        "expect(jit, index, IF_NOT_ABOVE, length",
    ),
    Fault(
        "JIT: every string is ASCII",
        "vm/jit/places.c",
        "length), IF_EQUAL, in(SCRATCH)",
        "length), IF_NOT_ABOVE, in(SCRATCH)",
    ),
    Fault(
        "JIT: a divisor may be zero",
        "vm/jit/operators.c",
        "expect(jit, b, IF_GREATER,",
        "expect(jit, b, IF_NOT_LESS,",
    ),
    Fault(
        "JIT: a map stays numbered",
        "vm/jit/maps.c",
        "is_numbered), IF_NOT_EQUAL,",
        "is_numbered), IF_NOT_BELOW,",
    ),
    Fault(
        "JIT: a numbered map may skip a key",
        "vm/jit/maps.c",
        "IF_EQUAL, lookup->count",
        "IF_NOT_BELOW, lookup->count",
    ),
    Fault(
        "JIT: a jump table has no row for its default",
        "vm/jit/switch.c",
        "immediate(jumps->dense_count));",
        "immediate(jumps->dense_count - 1));",
    ),
    Fault(
        "JIT: a later key passes for the one that was found last",
        "vm/jit/maps.c",
        "ENTRY_AT(key), IF_EQUAL,",
        "ENTRY_AT(key), IF_NOT_ABOVE,",
    ),
    Fault(
        "JIT: a generator resumes at any yield",
        "vm/jit/calls.c",
        "offset), IF_EQUAL, immediate(actual->offset)",
        "offset), IF_NOT_BELOW, immediate(actual->offset)",
    ),
    Fault(
        "JIT: a store passes the barrier by",
        "vm/jit/places.c",
        "is_watched), IF_EQUAL,",
        "is_watched), IF_NOT_BELOW,",
    ),
    Fault(
        "JIT: no collection is ever due",
        "vm/jit/allocation.c",
        "IF_NOT_ABOVE, VM_AT(heap.threshold)",
        "IF_NOT_ABOVE, VM_AT(heap.limit)",
    ),
    Fault(
        "JIT: the step limit is overrun",
        "vm/jit/jit.c",
        "vm->stats.steps - jit->longest_run;",
        "vm->stats.steps;",
    ),
    Fault(
        "JIT: an exit writes back no tag",
        "vm/jit/guards.c",
        "    value->tag = fact->tag;\n",
        "",
    ),
    Fault(
        "JIT: an exit forgets the calls that were inlined",
        "vm/jit/guards.c",
        "vm->stats.calls += (uint64_t)context->calls;",
        "",
    ),
    Fault(
        "JIT: an exit forgets the last steps",
        "vm/jit/guards.c",
        "vm->stats.steps += (uint64_t)context->steps;",
        "",
    ),
    Fault(
        "JIT: an exit forgets why a frame was entered",
        "vm/jit/guards.c",
        "frame->kind = each->kind;",
        "frame->kind = FRAME_CALL;",
    ),
    Fault(
        "JIT: a version is entered without its class guards",
        "vm/jit/versions.c",
        "            guard_shape(jit, fact->cell);",
        "            continue;",
    ),
    Fault(
        "JIT: a global stays in its register across a call",
        "vm/jit/calls.c",
        "    release_globals(jit);\n    for",
        "    for",
    ),
    Fault(
        "collectors: the generational barrier remembers no list",
        "vm/heap/collectors/generational.c",
        "if (owner->is_watched && new_child",
        "if (owner->tag != TAG_LIST && owner->is_watched && new_child",
    ),
    Fault(
        "collectors: the incremental barrier shades nothing",
        "vm/heap/collectors/incremental.c",
        "self->phase == MARKING && new_child",
        "false && new_child",
    ),
    Fault(
        "collectors: the concurrent barrier keeps no snapshot",
        "vm/heap/collectors/concurrent.c",
        "    marker_blacken(&self->marker, owner);",
        "",
    ),
    Fault(
        "collectors: the conservative one passes over the operands",
        "vm/heap/collectors/conservative.c",
        "slot_count + frame_depth(vm, frame)",
        "slot_count",
    ),
    Fault(
        "collectors: what a map holds is not counted",
        "vm/heap/collectors/refcount.c",
        "    if (new_child)\n",
        "    if (new_child && owner->tag != TAG_MAP)\n",
    ),
    Fault(
        "collectors: a paused generator does not hold its closure",
        "vm/object.c",
        "visit_pointer(generator->closure, visitor);",
        "generator->closure;",
    ),
    Fault(
        "JSON: a declaration is written as a store",
        "cfg/json/write.c",
        '"declares", operation->declares',
        '"declares", false',
    ),
    Fault(
        "ICFG: a yield has no edge",
        "cfg/icfg/icfg.c",
        "link_back(builder, exits->yields.items[i], LINK_YIELD, call);",
        "continue;",
    ),
    Fault(
        "analyses: a call ends no constant",
        "cfg/analysis/constants.c",
        "dataflow_kill_all(flow, &effect->may_store);",
        "",
    ),
    Fault(
        "analyses: a store ends no available expression",
        "cfg/analysis/available.c",
        "dataflow_kill(flow, effect->store);",
        "",
    ),
    Fault(
        "analyses: a call defines nothing",
        "cfg/analysis/reaching.c",
        "define(flow, effect->may_store.items[i], effect);",
        "continue;",
    ),
    Fault(
        "analyses: a call reads nothing",
        "cfg/analysis/live.c",
        "make_live(flow, &effect->may_read);",
        "",
    ),
    Fault(
        "explorer: printing is no effect",
        "tools/orders/watch.c",
        "note_output(&watch->finder);",
        "(void)0;",
    ),
]


def catch(copy: Path, fault: Fault) -> str | None:
    """Gives the seed and the check that caught the fault, and keeps the shrunk program."""
    source = (ROOT / fault.path).read_text()
    if source.count(fault.right) != 1:
        sys.exit(f"{fault.path} must hold this exactly once: {fault.right}")
    (copy / fault.path).write_text(source.replace(fault.right, fault.wrong))
    subprocess.run(
        ["make", "BUILD=build", CHECKER], cwd=copy, stdout=subprocess.DEVNULL, check=True
    )
    (copy / fault.path).write_text(source)
    command = [str(copy / CHECKER), "-n", str(MOST_SEEDS)]
    if fault.path.startswith("vm/jit/"):
        command += ["-c", "tiers"]  # no other check compiles
    if fault.name.startswith("optimiser"):
        command += ["-c", "optimiser"]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    caught = re.search(r"^not ok \d+ - (seed \d+: [^:]*)", result.stdout, re.MULTILINE)
    if not caught:
        return None
    program = re.findall(r"^    (.*\n)", result.stdout, re.MULTILINE)
    (copy / f"caught-{FAULTS.index(fault) + 1}.ite").write_text("".join(program))
    return f"{caught[1]}, shrunk to {sum(map(len, program[1:]))} characters"


def main() -> int:
    copy, word = Path(sys.argv[1]).resolve(), "".join(sys.argv[2:])
    # Fresh dates, so that nothing is left of a fault from an earlier run.
    ignored = shutil.ignore_patterns(".*", "build", "node_modules", copy.name)
    shutil.copytree(ROOT, copy, ignore=ignored, copy_function=shutil.copy, dirs_exist_ok=True)
    missed = 0
    for fault in FAULTS:
        if word in fault.name:
            caught = catch(copy, fault)
            missed += caught is None
            print(f"{fault.name:<64}{caught or 'MISSED'}", flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
