// The machine: the running function's instructions, and the one stack that holds every frame. While
// the pane is shown, Forward runs one instruction. tools/stepper/html/record_bytecode.c describes
// the data.
"use strict";

/** @typedef {{listings: [string, number, string?][][], packed: string}} BytecodeData */

const INSTRUCTIONS_AROUND = 60;
const MOST_STACK_CELLS = 60;

/** A slot has its name, and an operand has none. @param {RunMemory} memory @param {Part} part */
function drawStackCell(memory, { label, value, role }) {
  const box = role === "b" ? memory.recordOf(value) : undefined;
  const text = box
    ? `box of ${memory.describe(memory.cell(box, CELL.firstPart))}`
    : memory.describe(value);
  return role === "o"
    ? make("div", "operand", text)
    : make("div", "slot", make("span", "", label), make("code", "", text));
}

/** The stack grows upwards, so a frame's operands lie on its slots. @param {RunMemory} memory @param {number} frame */
function drawStackFrame(memory, frame) {
  const parts = memory.parts(frame).filter(({ role }) => role !== "c");
  const cells = parts.slice(-MOST_STACK_CELLS).map((part) => drawStackCell(memory, part));
  const rest = parts.length > cells.length ? [remark(`${parts.length - cells.length} more`)] : [];
  const title = make("h3", "", make("code", "", memory.shapes[frame].title));
  return make("div", "stack-frame", title, ...rest, ...cells);
}

/** @implements {PaneView} */
class BytecodePane {
  /** @param {PaneContext} context */
  constructor({ run, body, heading }) {
    const { listings, packed } = /** @type {BytecodeData} */ (run.data.bytecode);
    this.run = run;
    this.listings = listings;
    this.ticks = run.memory.instructionTicks;
    /** Of every instruction that ran. @type {number[]} */ this.functions = [];
    /** @type {number[]} */ this.offsets = [];
    for (let numbers = new PackedNumbers(packed), code = 0, next = 0; numbers.hasMore(); next++) {
      const mark = numbers.next();
      [code, next] = mark === 1 ? [numbers.next(), numbers.next()] : [code, next + mark / 2];
      this.functions.push(code);
      this.offsets.push(next);
    }
    this.listing = make("div", "listing");
    this.stack = make("div", "stack");
    body.append(this.listing, this.stack);
    heading.append(make("span", "aside", "stack"));
  }

  /** The ticks of the instructions that run between a stop and the next. @param {number} stop */
  ticksAfter(stop) {
    const count = (/** @type {number} */ at) => countUpTo(this.ticks, this.run.tickOf(at));
    return this.ticks.slice(count(stop), count(stop + 1));
  }

  /** The stop itself stands before the first. @param {number} stop */
  pausesAfter(stop) {
    return this.ticksAfter(stop)
      .slice(1)
      .map((tick) => ({ tick }));
  }

  /** @param {number} stop */
  skips(stop) {
    return this.ticksAfter(stop).length === 0;
  }

  /** @param {Now} now */
  drawListing({ stop, tick, pause, isHidden }) {
    // A collection happens within an instruction, and an error leaves the run in one.
    const isWithin = pause?.moment?.isInCollection || isHidden;
    const started = countUpTo(this.ticks, tick - 1);
    const index = clamp(started - Number(isWithin), 0, this.ticks.length - 1);
    const isOver = stop === this.run.lastStop && this.run.ending !== "failed";
    const offset = this.offsets[index];
    const from = Math.max(0, offset - INSTRUCTIONS_AROUND);
    const listing = this.listings[this.functions[index]] ?? [];
    const rows = listing.slice(from, offset + INSTRUCTIONS_AROUND).map(([text, starts, block]) => {
      const number = make("span", "number", block ?? "");
      return make("div", starts ? "row starts-step" : "row", number, make("code", "", text));
    });
    const row = rows[offset - from];
    row?.classList.add(isHidden || isOver ? "done" : "current");
    if (isHidden && started === 0) row?.classList.replace("done", "unseen");
    this.listing.replaceChildren(...rows);
    if (row) keepInView(this.listing, row);
  }

  /** @param {Now} now */
  show(now) {
    this.drawListing(now);
    const memory = this.run.memory.at(now.tick);
    const frames = memory.frames().map((frame) => drawStackFrame(memory, frame));
    const unseen = this.run.unseenCalls(now.tick, frames.length);
    const innermost = frames[frames.length - 1];
    innermost.classList.add("current");
    this.stack.replaceChildren(...frames);
    if (unseen > 0) frames[0].after(remark(`${withCommas(unseen)} more calls`));
    keepInView(this.stack, innermost.lastElementChild ?? innermost);
  }
}

PANES.push({
  id: "bytecode",
  title: "Bytecode",
  area: "side",
  opensShown: (run) => run.source === null,
  create: (context) => new BytecodePane(context),
});
