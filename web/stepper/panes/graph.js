// The CFG of the running function, or the ICFG, with the current operation and the path taken.
// Graphviz drew the pictures; tools/draw/view.h gives the ids in them.
"use strict";

/** @typedef {{id: string, function: number, block: number, first: number}} GraphNode */
/** @typedef {{function?: number, nodes: GraphNode[], svg: number}} PictureData The ICFG has no function. */

/** @param {Run} run */
function picturesOf(run) {
  return /** @type {{pictures?: PictureData[]}} */ (run.data.graphs).pictures;
}

class GraphPicture {
  /** @param {Run} run @param {PictureData} data */
  constructor(run, data) {
    this.run = run;
    this.nodes = data.nodes;
    this.isWholeProgram = data.function === undefined;
    const parsed = new DOMParser().parseFromString(
      run.text(data.svg),
      "image/svg+xml",
    ).documentElement;
    this.svg = document.importNode(parsed, true);
    for (const size of ["width", "height"]) {
      this.svg.style.setProperty(
        `--${size}`,
        String(parseFloat(this.svg.getAttribute(size) ?? "")),
      );
      this.svg.removeAttribute(size);
    }
    for (const tooltip of this.svg.querySelectorAll("title")) tooltip.remove();
    for (const link of this.svg.querySelectorAll("a")) link.replaceWith(...link.childNodes);
    this.nodes.forEach(({ id }, index) => this.find(id)?.setAttribute("data-node", String(index)));
    this.nodeOfPoint = run.points.map((point) =>
      this.nodes.findLastIndex(
        (node) =>
          node.function === point.function &&
          node.block === point.block &&
          node.first <= point.operation,
      ),
    );
  }

  /** @param {string} id */
  find(id) {
    return /** @type {SVGGElement | null} */ (this.svg.querySelector(`[id="${id}"]`));
  }

  /** @param {number} stop */
  nodeAt(stop) {
    return this.nodeOfPoint[this.run.pointIds[stop]];
  }

  /** Along one call in a CFG, and across calls in the ICFG. @param {number} stop */
  before(stop) {
    return this.isWholeProgram ? stop - 1 : this.run.previousInCall[stop];
  }

  /** Whether the stop is the first in a visit of its node. @param {number} stop */
  entersNode(stop) {
    const { run } = this;
    const point = run.point(stop);
    const before = run.previousInCall[stop];
    if (point.kind === "end" || point.operation !== this.nodes[this.nodeAt(stop)].first)
      return false;
    if (before < 0 || this.nodeAt(before) !== this.nodeAt(stop)) return true;
    const startsAnew = run.startsEvaluation[stop] > 0 || point.term === undefined;
    return startsAnew && run.point(before).kind !== "jump";
  }

  /** The edges taken up to a stop, each as `from * nodes + to`, the latest first. @param {number} stop */
  edgesTaken(stop) {
    /** @type {Set<number>} */
    const edges = new Set();
    let to = this.nodeAt(stop);
    let hasEntered = false;
    for (let at = stop; at >= 0; at = this.before(at)) {
      if (at !== stop && this.run.point(at).kind === "step") {
        const from = this.nodeAt(at);
        if (from !== to || hasEntered) edges.add(from * this.nodes.length + to);
        to = from;
        hasEntered = false;
      }
      hasEntered ||= this.entersNode(at);
    }
    return edges;
  }

  /** @param {number} stop */
  markPath(stop) {
    let isLatest = true;
    for (const edge of this.edgesTaken(stop)) {
      const from = this.nodes[Math.floor(edge / this.nodes.length)];
      const to = this.nodes[edge % this.nodes.length];
      this.find(from.id)?.classList.add("visited");
      for (const element of this.svg.querySelectorAll(`.from-${from.id}.to-${to.id}`))
        element.classList.add("taken", ...(isLatest ? ["latest"] : []));
      isLatest = false;
    }
  }

  /** Puts a band behind the operation, as wide as its block. @param {SVGGElement} block @param {Point} point */
  markOperation(block, point) {
    const operation = this.find(`a_f${point.function}-b${point.block}-o${point.operation}`);
    if (!operation) return block;
    const { x, width } = block.getBBox();
    const { y, height } = operation.getBBox();
    const band = makeSvg("rect", { class: "band", x, y: y - 1, width, height: height + 2 });
    band.dataset.operation = operation.textContent.trim();
    block.querySelector("text")?.before(band);
    return band;
  }

  /** Gives the element to keep in view. @param {number} stop @param {boolean} hasFocus */
  mark(stop, hasFocus) {
    clearClasses(this.svg, "current", "visited", "taken", "latest");
    this.svg.querySelector(".band")?.remove();
    this.markPath(stop);
    const block = this.find(this.nodes[this.nodeAt(stop)].id);
    block?.classList.add(hasFocus ? "current" : "visited");
    return block && hasFocus ? this.markOperation(block, this.run.point(stop)) : block;
  }
}

/** @implements {PaneView} */
class GraphPane {
  /** @param {PaneContext} context */
  constructor(context) {
    this.context = context;
    /** @type {Map<PictureData, GraphPicture>} */ this.drawn = new Map();
    /** @type {GraphPicture | undefined} */ this.picture = undefined;
    this.showsIcfg = false;
    this.showAgain = () => {};

    const fit = makeSwitch("Fit", "f", "The whole graph, however small", (isOn) => {
      context.body.classList.toggle("fitted", isOn);
      this.showAgain();
    });
    const icfg = makeSwitch("ICFG", "i", "The whole program, joined by its calls", (isOn) => {
      this.showsIcfg = isOn;
      this.showAgain();
    });
    icfg.hidden = context.run.data.functions.length === 1;
    context.heading.append(make("nav", "", fit, icfg));
    context.body.addEventListener("click", (event) => this.click(event));
    chooseWithKeys(context.body, ".block");
  }

  /** @param {Event} event */
  click(event) {
    const { picture } = this;
    const node = clickedNumber(event, "node");
    if (picture && node !== undefined)
      this.context.goToNext((stop) => picture.nodeAt(stop) === node && picture.entersNode(stop));
  }

  /** @param {number} stop */
  pictureFor(stop) {
    const { run } = this.context;
    const wanted = this.showsIcfg ? undefined : run.point(stop).function;
    const data = picturesOf(run)?.find((picture) => picture.function === wanted);
    if (data && !this.drawn.has(data)) this.drawn.set(data, new GraphPicture(run, data));
    return data && this.drawn.get(data);
  }

  /** @param {number} stop @param {boolean} isHidden */
  show(stop, isHidden) {
    const { run, body } = this.context;
    const shown = isHidden ? Math.max(0, stop - 1) : stop;
    this.showAgain = () => this.show(stop, isHidden);
    this.picture = this.pictureFor(shown);
    if (!this.picture) {
      body.replaceChildren(
        remark("This graph is too large for the page. `ite cfg` draws parts of it."),
      );
      return;
    }
    if (!this.picture.svg.isConnected) body.replaceChildren(this.picture.svg);
    const isOver = run.point(stop).kind === "end" && run.ending !== "failed";
    const focus = this.picture.mark(shown, !isHidden && !isOver);
    if (focus) keepInView(body, focus);
  }
}

PANES.push({
  id: "graph",
  title: "CFG",
  area: "side",
  isAvailable: (run) => picturesOf(run) !== undefined,
  opensShown: (run) => !heapData(run).opensPane,
  create: (context) => new GraphPane(context),
});
