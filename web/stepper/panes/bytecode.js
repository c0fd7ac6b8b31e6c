// The running function's instructions. Beside each one of the current step stands the operand
// stack that it will find. tools/stepper/html/record_bytecode.c describes the data.
"use strict";

/** @typedef {{listings: [string, number, string?][][], packed: string}} BytecodeData */

const BYTECODE_MARKS = { stop: 0, call: 1, firstChange: 2, pushCounts: 3 };
const INSTRUCTIONS_AROUND = 60;

// Every instruction that ran. Stacks share their lower parts, as linked lists do.
class InstructionHistory {
  /** @param {string} packed */
  constructor(packed) {
    /** @type {number[]} */ this.offsets = [];
    /** @type {number[]} */ this.functions = [];
    /** The top node of each one's stack; node 0 is the empty stack. @type {number[]} */
    this.tops = [];
    /** The instruction that follows each stop. @type {number[]} */
    this.afterStop = [];
    this.values = [0];
    this.below = [0];

    const numbers = new PackedNumbers(packed);
    /** The latest instruction of each call. @type {number[]} */
    const latest = [];
    for (let call = 0, code = 0; numbers.hasMore();) {
      const mark = numbers.next();
      if (mark === BYTECODE_MARKS.stop) {
        this.afterStop.push(this.offsets.length);
      } else if (mark === BYTECODE_MARKS.call) {
        call += numbers.nextDifference();
        code = numbers.next();
      } else {
        this.readInstruction(numbers, mark - BYTECODE_MARKS.firstChange, latest[call]);
        latest[call] = this.functions.push(code) - 1;
      }
    }
  }

  /** @param {PackedNumbers} numbers @param {number} change @param {number | undefined} before */
  readInstruction(numbers, change, before) {
    let top = before === undefined ? 0 : this.tops[before];
    for (let pops = Math.floor(change / BYTECODE_MARKS.pushCounts); pops > 0; pops--)
      top = this.below[top];
    for (let pushes = change % BYTECODE_MARKS.pushCounts; pushes > 0; pushes--) {
      this.values.push(numbers.next());
      top = this.below.push(top) - 1;
    }
    this.tops.push(top);
    this.offsets.push(
      (before === undefined ? 0 : this.offsets[before] + 1) + numbers.nextDifference(),
    );
  }

  /** The topmost values, bottom first. @param {number} instruction @param {number} most */
  stack(instruction, most) {
    const values = [];
    for (let node = this.tops[instruction]; node && values.length < most; node = this.below[node])
      values.unshift(this.values[node]);
    return values;
  }
}

/** @implements {PaneView} */
class BytecodePane {
  /** @param {PaneContext} context */
  constructor({ run, body, heading }) {
    this.run = run;
    this.body = body;
    this.data = /** @type {BytecodeData} */ (run.data.bytecode);
    this.history = new InstructionHistory(this.data.packed);
    heading.append(make("span", "aside", "operand stack"));
  }

  /** @param {number} instruction */
  drawStack(instruction) {
    const most = 6;
    const values = this.history.stack(instruction, most + 1);
    const cells = values.slice(-most).map((value) => make("span", "value", this.run.text(value)));
    const rest = values.length > most ? ["…"] : values.length ? [] : [make("i", "", "empty")];
    return make("span", "stack", ...rest, ...cells);
  }

  /** The instructions that run from `first` to the next stop or step, by offset. @param {number} stop @param {number} first */
  upcoming(stop, first) {
    const { offsets, functions, afterStop } = this.history;
    const end = afterStop[stop + 1] ?? offsets.length;
    const byOffset = new Map([[offsets[first], first]]);
    for (let i = first + 1; i < end && functions[i] === functions[first]; i++)
      if (offsets[i] === offsets[i - 1] + 1) byOffset.set(offsets[i], i);
    return byOffset;
  }

  /** @param {number} stop @param {boolean} isHidden */
  show(stop, isHidden) {
    const { offsets, functions, afterStop } = this.history;
    const first = Math.min(afterStop[isHidden ? Math.max(0, stop - 1) : stop], offsets.length - 1);
    const listing = this.data.listings[functions[first]] ?? [];
    const upcoming = isHidden ? new Map() : this.upcoming(stop, first);
    const from = Math.max(0, offsets[first] - INSTRUCTIONS_AROUND);
    const rows = listing.slice(from, offsets[first] + INSTRUCTIONS_AROUND).map((row, i) => {
      const [text, startsStep, block] = row;
      const element = make("div", startsStep ? "row starts-step" : "row");
      element.append(make("span", "number", block ?? ""), make("code", "", text));
      if (upcoming.has(from + i)) {
        element.classList.add(from + i === offsets[first] ? "current" : "upcoming");
        element.append(this.drawStack(upcoming.get(from + i)));
      }
      return element;
    });
    this.body.replaceChildren(...rows);
    const last = this.body.querySelector(".upcoming:not(:has(+ .upcoming))");
    for (const row of [last, rows[offsets[first] - from]]) if (row) keepInView(this.body, row);
  }
}

PANES.push({
  id: "bytecode",
  title: "Bytecode",
  area: "side",
  opensShown: (run) => run.source === null,
  create: (context) => new BytecodePane(context),
});
