// What the program has printed so far, with the latest piece marked.
"use strict";

// Laying out more would make a jump slow.
const LONGEST_OUTPUT = 10000;

/** @param {PaneContext} context @returns {PaneView} */
function createOutputPane({ run, body }) {
  return {
    show({ tick, tickBefore }) {
      const [earlier, latest] = [run.printed(-1, tickBefore), run.printed(tickBefore, tick)];
      const room = Math.max(0, LONGEST_OUTPUT - latest.length);
      const isCut = earlier.length + latest.length > LONGEST_OUTPUT;
      const text = make("pre", "", earlier.slice(Math.max(0, earlier.length - room)));
      text.append(make("span", "changed", latest.slice(-LONGEST_OUTPUT)));
      body.replaceChildren(...(isCut ? [remark("Only the latest output is shown.")] : []), text);
      body.scrollTop = body.scrollHeight;
    },
  };
}

PANES.push({
  id: "output",
  title: "Output",
  area: "bottom",
  opensShown: () => true,
  isShownInComparison: true,
  create: createOutputPane,
});
