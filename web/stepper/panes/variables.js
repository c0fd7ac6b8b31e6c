// One card for each active call, and one for each paused generator that can still be reached.
"use strict";

const MOST_VARIABLES = 200;
const MOST_PAUSED = 12;

/** An instance prints as no more than its class, so its fields follow. @param {RunMemory} memory @param {number} value */
function describeVariable(memory, value) {
  const record = memory.recordOf(value);
  if (!record || memory.shapes[record].kind !== "instance") return memory.describe(value);
  const fields = memory
    .parts(record)
    .map((part) => `${part.label}: ${memory.describe(part.value, 16)}`);
  const shown = fields.length > 4 ? [...fields.slice(0, 4), "…"] : fields;
  return `${memory.describe(value)}${fields.length ? ` {${shown.join(", ")}}` : ""}`;
}

/** The text of each variable of each frame. @param {RunMemory} memory @param {number[]} frames */
function describeFrames(memory, frames) {
  /** @type {Map<number, Map<string, string>>} */
  const described = new Map();
  for (const frame of frames) {
    const variables = memory.variables(frame).slice(0, MOST_VARIABLES);
    described.set(
      frame,
      new Map(variables.map(({ label, value }) => [label, describeVariable(memory, value)])),
    );
  }
  return described;
}

/** @param {RunMemory} memory */
function pausedGenerators(memory) {
  const isPaused = (/** @type {number} */ record) =>
    memory.shapes[record].kind === "generator" &&
    ["paused", "not started"].includes(memory.generatorState(record));
  return memory.reachedFrom(memory.frames()).filter(isPaused).slice(0, MOST_PAUSED);
}

/**
 * @param {string} title @param {string} where
 * @param {Map<string, string>} variables @param {Map<string, string> | undefined} before
 */
function drawFrame(title, where, variables, before) {
  const list = make("dl");
  for (const [name, text] of variables) {
    const hasChanged = before && before.get(name) !== text;
    list.append(make("dt", "", name), make("dd", hasChanged ? "changed" : "", text));
  }
  return make(
    "div",
    "frame",
    make("h3", "", make("code", "", title), make("span", "", where)),
    list,
  );
}

/** @param {PaneContext} context @returns {PaneView} */
function createVariablesPane({ run, body }) {
  return {
    show({ tick, tickBefore }) {
      let memory = run.memory.at(tickBefore);
      const before = describeFrames(memory, [...memory.frames(), ...pausedGenerators(memory)]);
      memory = run.memory.at(tick);
      const active = memory.frames();
      const innermost = active[active.length - 1];
      const cards = [...describeFrames(memory, [...active, ...pausedGenerators(memory)])].map(
        ([frame, variables]) => {
          const state = active.includes(frame) ? "waits" : memory.generatorState(frame);
          const line = state === "not started" ? "" : ` at line ${memory.measure(frame)}`;
          const where = frame === innermost ? "" : state + line;
          const card = drawFrame(memory.shapes[frame].title, where, variables, before.get(frame));
          card.classList.add(
            frame === innermost ? "current" : state === "waits" ? "waiting" : "paused",
          );
          return card;
        },
      );
      const unseen = run.unseenCalls(tick, active.length);
      const focus = cards[active.length - 1];
      body.replaceChildren(...cards);
      if (unseen > 0) cards[0].after(remark(`${withCommas(unseen)} more calls`));
      keepInView(body, body.querySelector(".changed") ?? focus);
    },
  };
}

PANES.push({
  id: "variables",
  title: "Variables",
  area: "bottom",
  opensShown: () => true,
  isShownInComparison: true,
  create: createVariablesPane,
});
