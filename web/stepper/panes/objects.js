// The objects that the program can reach, with an arrow for each reference.
"use strict";

const MOST_BOXES = 40;

/** A string or a range holds nothing, so here it is written where it is held. @param {RunMemory} memory */
function reachableBoxes(memory) {
  const frames = memory.frames();
  const reached = memory.reachedFrom(frames).filter((record) => !memory.leafText(record));
  const records = reached.slice(0, MOST_BOXES);
  const numbers = new Set(records.map((record) => memory.numbers[record]));
  const maker = new BoxMaker(memory, (number) => numbers.has(number));
  const objects = records.map((record) => maker.object(record));
  return { boxes: [...maker.roots(frames), ...objects], isCut: reached.length > records.length };
}

/** @param {PaneContext} context @returns {PaneView} */
function createObjectsPane({ run, body, heading }) {
  const aside = heading.appendChild(make("span", "aside"));
  /** @param {number} first @param {number} last */
  function* scenes(first, last) {
    for (const tick of run.memory.ticksThatDiffer(first, last))
      yield reachableBoxes(run.memory.at(tick)).boxes;
  }
  const drawing = new HeapDrawing(body, scenes, run.tickOf(run.lastStop) + 1);
  return {
    show({ tick }) {
      const { boxes, isCut } = reachableBoxes(run.memory.at(tick));
      aside.textContent = isCut ? `the nearest ${MOST_BOXES}` : "";
      if (boxes.length > 0) drawing.show(tick, boxes);
      else drawing.clear(remark("No object can be reached."));
    },
  };
}

PANES.push({ id: "objects", title: "Objects", area: "side", create: createObjectsPane });
