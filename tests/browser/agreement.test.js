// Holds the page against `ite trace` and the terminal stepper, at every stop and every instruction,
// in both browsers. SEEDS=50 tries more of the generated programs.
import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { generatedProgram, ite, program, trace, useTab } from "./support.js";

const SEEDS = Number(process.env.SEEDS ?? 3);
const OPTIONS = ["--max-steps", "100", "--input", program("7\nword\n")];
const PANES = "source,expression,tree,cfg,variables,objects,output";

function lookAtStop() {
  const pairs = (card) => all("dt", card).map((dt) => [dt.textContent, dt.nextSibling.textContent]);
  return {
    badge: read(".badge")[0],
    action: read(".action")[0],
    where: read(".where")[0],
    lines: all(".line:has(.focus)").map((line) => Number(line.dataset.line)),
    operation: all(".band")[0]?.dataset.operation,
    result: read(".last .value")[0],
    form: read(".form").at(-1),
    variables: all(".variables .current").flatMap(pairs),
    depth: all(".variables .waiting").length,
    objects: read(".objects .object"),
    edges: all(".latest").map((edge) => [...edge.classList]),
    output: read(".output pre")[0],
  };
}

function lookAtMachine() {
  return {
    instruction: read(".row.current code")[0],
    operands: read(".stack-frame.current .operand"),
  };
}

/** What the terminal stepper answers, with one group of answers for each round of the commands. */
function dialogue(file, commands, rounds) {
  const input = `${commands.join("\n")}\n`.repeat(rounds);
  const [opening, ...answers] = ite(["step", file, ...OPTIONS], { input }).stdout.split(
    /^\(ite\).*\n/m,
  );
  const group = (round) => answers.slice(round * commands.length, (round + 1) * commands.length);
  return { opening, rounds: Array.from({ length: rounds }, (_, round) => group(round)) };
}

/** The tools cut a long value at different lengths, so it counts up to the first ellipsis. */
function assertSameText(shown, told, where) {
  const cuts = [shown, told].map((text) => `${text}…`.indexOf("…"));
  const length = `${shown}${told}`.includes("…") ? Math.min(...cuts) : Infinity;
  assert.equal(shown?.slice(0, length), told?.slice(0, length), where);
}

function assertAgreesWithPrompt(shown, position, locals) {
  const [, before, step, where, action] = /^(before )?step (\d+), (.*? B\d+): (.*)$/m.exec(
    position,
  );
  assert.deepEqual(
    [shown.badge, shown.where, shown.action],
    [`${before ? "Before" : "Step"} ${step}`, where, action],
  );
  assertSameText(shown.result, /^line \d+: .* gave (.*)$/m.exec(position)?.[1], position);
  const squeezed = (form) =>
    form?.replace(/\(read as (.*?)\)|[\s()]/g, (_, old) => (old ? `readas${squeezed(old)}` : ""));
  assertSameText(squeezed(shown.form), squeezed(/^ += (.*)$/m.exec(position)?.[1]), position);

  // Each tool shows the inside of an instance, a closure or a generator in a way of its own.
  const outside = (text) => text.replace(/^(<.*?>) \{.*/, "$1");
  const told = [...locals.matchAll(/^(\S+) = (.*)$/gm)];
  assert.deepEqual(
    shown.variables.map(([name]) => name),
    told.map(([, name]) => name),
    position,
  );
  shown.variables.forEach(([, text], i) =>
    assertSameText(outside(text), outside(told[i][2]), position),
  );
}

function assertAgreesWithTrace(stops, steps) {
  let printed = "";
  assert.equal(stops.filter(({ badge }) => badge.startsWith("Step")).length, steps.length);
  for (const step of steps) {
    const index = stops.findIndex(({ badge }) => badge === `Step ${step.step}`);
    const [shown, next] = stops.slice(index);
    const where = `step ${step.step}`;
    assert.deepEqual(
      [shown.action, shown.where, shown.output],
      [step.text, `${step.function} ${step.block}`, printed],
    );
    assertSameText(shown.operation, step.text, where);
    assert.ok(shown.lines.includes(step.line), where);
    assert.equal(shown.depth, Math.min(step.depth, 11), where);
    if (step.value && next.result && !step.completes && !step.returns_from)
      assertSameText(next.result, step.value, where);
    if (step.edge && next.where?.startsWith(`${step.function} `)) {
      assert.equal(next.edges.length, 1, where);
      assert.ok(next.edges[0].includes(step.edge), `${where} lights ${next.edges[0]}`);
    }
    printed += step.output ?? "";
  }
  assert.equal(stops.at(-1).output, printed);
}

async function assertAgrees(tab, file) {
  await tab.open(file, `panes=${PANES}`, OPTIONS);
  await tab.hide();
  const stops = await tab.walk(lookAtStop);
  assertAgreesWithTrace(stops, trace(file, ...OPTIONS));
  const { opening, rounds } = dialogue(file, ["locals", "step"], stops.length - 1);
  rounds.forEach(([locals], i) =>
    assertAgreesWithPrompt(stops[i], i === 0 ? opening : rounds[i - 1][1], locals),
  );
  const back = await tab.walk(lookAtStop, { key: "PageUp", most: 30 });
  assert.deepEqual(back.reverse(), stops.slice(-31));

  await tab.setView("panes=bytecode");
  const machine = (await tab.walk(lookAtMachine)).slice(0, -1);
  dialogue(file, ["stack", "stepi"], machine.length + 1)
    .rounds.slice(0, -1)
    .forEach(([stack], i) => {
      assert.equal(machine[i].instruction, /^=> +\d+ {2}(.*)$/m.exec(stack)[1], `instruction ${i}`);
      const told = /^operand stack, bottom first: (.*)$/m.exec(stack)?.[1] ?? "";
      assertSameText(machine[i].operands.join(", "), told, stack);
    });
}

// The browsers get different programs, since a fault in the recording shows in either.
const SAMPLES = {
  chromium: ["tour", "finalizer", "wide"],
  firefox: ["tangled", "goto", "failure"],
};

Object.entries(SAMPLES).forEach(([browser, samples], index) =>
  describe(browser, () => {
    const tab = useTab(browser);
    for (const name of samples)
      test(`${name}.ite`, () => assertAgrees(tab, `tests/data/stepping/${name}.ite`));
    for (let seed = index; seed < 2 * SEEDS; seed += 2)
      test(`the program of seed ${seed}`, () => assertAgrees(tab, generatedProgram(seed)));
  }),
);
