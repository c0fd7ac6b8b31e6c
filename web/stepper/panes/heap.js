// The heap as the collector sees it, garbage included. Forward and Back pause at each of the
// collector's actions between two stops.
"use strict";

/** @param {HeapPiece} piece @param {boolean} hasGenerations */
function collectorsNote(
  { notes: { count, copy, pool }, isWaiting, isRemembered, place },
  hasGenerations,
) {
  if (isWaiting) return "finalize";
  if (copy !== undefined) return `count ${count}, copy ${copy}`;
  if (count !== undefined) return `count ${count}`;
  if (pool !== undefined) return `pool ${pool}`;
  if (isRemembered) return "remembered";
  return !hasGenerations ? "" : place.space === "nursery" ? "young" : "old";
}

/** @implements {PaneView} */
class HeapPane {
  /** @param {PaneContext} context */
  constructor({ run, body, heading, goToNext }) {
    this.run = run;
    this.replay = new HeapReplay(run.heap, run.texts);
    this.moments = findMoments(run, this.replay);

    this.phase = make("p", "phase");
    this.action = make("p", "collector-action");
    this.picture = make("div", "picture");
    this.strips = make("div", `strips ${run.heap.collector}`);
    this.drawing = new HeapDrawing(
      this.picture,
      (first, last) => this.scenes(first, last),
      run.heap.endTick + 1,
    );
    const words = make("div", "words", this.phase, this.action);
    words.ariaLive = "polite";
    body.append(words, this.picture, this.strips);

    const next = make("button", "", "Skip to the collector");
    next.dataset.key = "n";
    next.title = "Go to where the collector next acts (N)";
    next.disabled = this.moments.size === 0;
    next.addEventListener("click", () => goToNext((stop) => this.moments.has(stop)));
    heading.append(make("span", "aside", run.heap.collector), next);
  }

  /** @param {number} stop */
  pausesAfter(stop) {
    return (this.moments.get(stop) ?? []).map((moment) => ({ tick: moment.tick, moment }));
  }

  /** @param {HeapState} state @param {HeapPiece} piece @param {BoxMaker} maker @returns {HeapBox} */
  boxOf(state, piece, maker) {
    const { number, fate } = piece;
    const record = maker.memory.byNumber.get(number);
    const isFreed = fate === "freed" || fate === "tombstone";
    const box = record && !isFreed ? maker.object(record) : { rows: [], note: "" };
    const note = collectorsNote(piece, this.run.heap.collector === "generational");
    const instead = isFreed ? { label: "freed", text: "" } : { label: "", text: "nil" };
    return {
      key: objectKey(number),
      number,
      title: piece.name,
      rows: isFreed || piece.isCleared ? [instead] : box.rows,
      style: pieceStyle(state, piece),
      note: isFreed ? "" : note || box.note,
    };
  }

  /** The heap at a tick, or at one of the collector's moments. @param {number} tick @param {HeapMoment} [moment] */
  sceneAt(tick, moment) {
    const state = this.replay.stateAt(moment?.position ?? this.replay.positionOf(tick));
    const pieces = [...state.pieces.values()].filter((piece) => piece.number);
    const numbers = new Set(pieces.map((piece) => piece.number));
    const memory = this.run.memory.at(tick);
    const holders = [...memory.frames(), RECORD.otherRoots];
    const live = new Set(memory.reachedFrom(holders, false).map((one) => memory.numbers[one]));
    for (const piece of pieces)
      if (piece.fate === "live" || piece.fate === "garbage")
        piece.fate = live.has(piece.number) ? "live" : "garbage";

    const maker = new BoxMaker(memory, (number) => numbers.has(number));
    const objects = pieces.map((piece) => this.boxOf(state, piece, maker));
    // Outside a collection the tick already lies after the deaths that the moments tell of. What is
    // about to be freed or cleared is therefore read from the tick before.
    const isGone = (/** @type {HeapPiece} */ { number, origin }) =>
      origin.type === "weak" || !memory.cell(memory.byNumber.get(number) ?? 0, CELL.presence);
    const gone = moment && !moment.isInCollection ? pieces.filter(isGone) : [];
    const roots = state.hasDetails ? maker.roots([...holders, RECORD.mistakenRoots]) : [];
    const earlier = new BoxMaker(gone.length > 0 ? memory.at(tick - 1) : memory, maker.hasBox);
    for (const piece of gone) objects[pieces.indexOf(piece)] = this.boxOf(state, piece, earlier);
    return { state, boxes: [...roots, ...objects] };
  }

  /** @param {number} first @param {number} last */
  *scenes(first, last) {
    const { run, replay } = this;
    const differing = new Set([...run.memory.ticksThatDiffer(first, last), ...replay.ticks]);
    const moments = [...this.moments.values()]
      .flat()
      .filter(({ tick }) => tick >= first && tick <= last);
    for (let tick = first, next = 0; tick <= Math.min(last, run.heap.endTick); tick++) {
      for (; moments[next]?.tick === tick && !moments[next].isInCollection; next++)
        yield this.sceneAt(tick, moments[next]).boxes;
      if (differing.has(tick)) yield this.sceneAt(tick).boxes;
      for (; moments[next]?.tick === tick; next++) yield this.sceneAt(tick, moments[next]).boxes;
    }
  }

  /** @param {HeapState} state @param {HeapBox[]} boxes @param {boolean} actsNext */
  describeRest(state, boxes, actsNext) {
    const count = (/** @type {string} */ style) =>
      boxes.filter((box) => box.style === style).length;
    const bytes = [...state.sites.values()].reduce((sum, site) => sum + site.bytes, 0);
    this.phase.textContent = !state.hasDetails
      ? `${withCommas(bytes)} bytes of objects, garbage included`
      : state.isSearching
        ? `A cycle is under way: ${count("white")} white, ${count("grey")} grey, ${count("black")} black`
        : `${count("live")} live, ${count("garbage")} garbage and not yet freed`;
    this.action.textContent = actsNext ? "The collector acts next. Forward shows how." : "";
  }

  /** @param {HeapState} state @param {HeapBox[]} boxes @param {HeapMoment} moment @param {HeapMoment[]} moments */
  describe(state, boxes, moment, moments) {
    const { words, piece } = describeMoment(state, moment, boxes);
    const [phase, action] = state.phase ? [state.phase, words] : [words, ""];
    this.phase.textContent = phase;
    const counter = make("span", "counter", `${moments.indexOf(moment) + 1}/${moments.length}`);
    this.action.replaceChildren(counter, action);
    return piece;
  }

  /** @param {HeapPiece} [piece] */
  highlight(piece) {
    for (const area of [this.picture, this.strips]) {
      clearClasses(area, "acted");
      for (const element of area.querySelectorAll(`[data-number="${piece?.number}"]`)) {
        element.classList.add("acted");
        keepInView(area, element);
      }
    }
  }

  /** @param {Now} now */
  show({ stop, tick, pause }) {
    const { run } = this;
    const moment = pause?.moment;
    const moments = this.moments.get(stop) ?? [];
    this.strips.replaceChildren();
    this.phase.parentElement?.classList.toggle("acting", moment !== undefined);
    if (tick > run.heap.endTick) {
      const last = withCommas(run.stepOf(run.stopAt(run.heap.endTick)));
      this.phase.textContent = `The page holds the heap only up to step ${last}.`;
      this.action.textContent = "ite heap --at STEP shows it later on.";
      this.drawing.clear(new Text());
      return;
    }
    const { state, boxes } = this.sceneAt(tick, moment);
    if (!moment)
      this.describeRest(
        state,
        boxes,
        moments.some((later) => later.tick > tick),
      );
    const piece = moment && this.describe(state, boxes, moment, moments);
    if (state.hasDetails) {
      this.strips.append(...drawHeapStrips(state, run.heap.collector));
      this.drawing.show(tick, boxes); // last, since planning replays the heap
    } else this.drawing.clear(drawHeapSites(state));
    this.highlight(piece);
  }
}

PANES.push({
  id: "heap",
  title: "Heap",
  area: "side",
  isAvailable: (run) => run.heap.origins.length > 0,
  opensShown: (run) => run.heap.opensPane,
  create: (context) => new HeapPane(context),
});
