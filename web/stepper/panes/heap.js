// The heap as the collector sees it, garbage included. Forward and Back pause at each of the
// collector's actions between two stops.
"use strict";

const HEAP_SCALE = { smallest: 0.62, largest: 1.35 };

/** @param {Run} run */
function heapData(run) {
  return /** @type {HeapData} */ (run.data.heap);
}

/** @implements {PaneView} */
class HeapPane {
  /** @param {PaneContext} context */
  constructor({ run, body, heading, goToNext }) {
    this.run = run;
    this.data = heapData(run);
    this.replay = new HeapReplay(this.data, run.texts);
    this.moments = findMoments(this.replay);
    this.stop = -1;
    /** How many of the stop's moments have passed. */
    this.passed = 0;
    this.isGoingBack = false;

    this.phase = make("p", "phase");
    this.action = make("p", "collector-action");
    this.picture = make("div", "picture");
    this.strips = make("div", "strips");
    const words = make("div", "words", this.phase, this.action);
    words.ariaLive = "polite";
    body.append(words, this.picture, this.strips);

    const next = make("button", "", "Skip to the collector");
    next.dataset.key = "n";
    next.title = "Go to where the collector next acts (N)";
    next.disabled = this.moments.size === 0;
    next.addEventListener("click", () => {
      this.passed = 0;
      goToNext((stop) => this.moments.has(stop));
    });
    heading.append(make("span", "aside", this.data.collector), next);
  }

  get ahead() {
    return this.moments.get(this.stop) ?? [];
  }

  /** @param {1 | -1} direction */
  advance(direction) {
    const passed = this.passed + direction;
    this.isGoingBack = passed < 0;
    if (passed < 0 || passed > this.ahead.length) return false;
    this.passed = passed;
    this.draw();
    return true;
  }

  /** @param {number} stop */
  show(stop) {
    if (stop !== this.stop) {
      this.stop = stop;
      this.passed = this.isGoingBack ? this.ahead.length : 0;
    }
    this.isGoingBack = false;
    this.draw();
  }

  /** @param {HeapState} state */
  describeRest(state) {
    const objects = [...state.pieces.values()].filter((piece) => piece.number);
    const count = (/** @type {string} */ fate) =>
      objects.filter((piece) => piece.fate === fate).length;
    const bytes = [...state.sites.values()].reduce((sum, site) => sum + site.bytes, 0);
    this.phase.textContent = state.hasDetails
      ? `${count("live")} live, ${count("garbage")} garbage and not yet freed`
      : `${withCommas(bytes)} bytes of objects, garbage included`;
    this.action.textContent =
      this.ahead.length > 0 ? "The collector acts next. Forward shows how." : "";
  }

  /** @param {HeapState} state @param {HeapMoment} moment */
  describe(state, moment) {
    const { words, piece } = describeMoment(state, moment);
    const isFrame = moment.record.kind === "begin" || moment.record.kind === "end";
    const [phase, action] = isFrame || !state.phase ? [words, ""] : [state.phase, words];
    this.phase.textContent = phase;
    const counter = make("span", "counter", `${this.passed}/${this.ahead.length}`);
    this.action.replaceChildren(counter, action);
    return piece;
  }

  /** The strips come first, since the graph gets the room that they leave. @param {HeapState} state */
  drawDetails(state) {
    this.strips.append(...drawHeapStrips(state, this.data.collector));
    const { svg, width, height } = drawHeapGraph(state, this.data.collector === "generational");
    const unit = parseFloat(getComputedStyle(this.picture).fontSize) / 16;
    const fitting = Math.min(
      this.picture.offsetWidth / width,
      (this.picture.offsetHeight - 4) / height,
    );
    const scale = Math.max(
      HEAP_SCALE.smallest * unit,
      Math.min(fitting, HEAP_SCALE.largest * unit),
    );
    svg.setAttribute("width", String(Math.floor(width * scale)));
    this.picture.replaceChildren(svg);
  }

  /** @param {HeapPiece} piece */
  highlight(piece) {
    for (const area of [this.picture, this.strips]) {
      for (const element of area.querySelectorAll(`[data-number="${piece.number}"]`)) {
        element.classList.add("acted");
        keepInView(area, element);
      }
    }
  }

  draw() {
    const moment = this.ahead[this.passed - 1];
    this.strips.replaceChildren();
    this.phase.parentElement?.classList.toggle("acting", moment !== undefined);
    if (this.stop > this.data.endStop) {
      const last = withCommas(this.run.stepOf(this.data.endStop));
      this.phase.textContent = `The page holds the heap only up to step ${last}.`;
      this.action.textContent = "ite heap --at STEP shows it later on.";
      this.picture.replaceChildren();
      return;
    }
    const state = this.replay.stateAt(moment?.position ?? this.replay.positionOf(this.stop));
    if (!moment) this.describeRest(state);
    const piece = moment && this.describe(state, moment);
    if (state.hasDetails) this.drawDetails(state);
    else this.picture.replaceChildren(drawHeapSites(state));
    if (piece) this.highlight(piece);
  }
}

PANES.push({
  id: "heap",
  title: "Heap",
  area: "side",
  isAvailable: (run) => heapData(run).origins.length > 0,
  opensShown: (run) => heapData(run).opensPane,
  create: (context) => new HeapPane(context),
});
