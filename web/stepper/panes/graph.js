// The CFG of the running function, or the ICFG, with the current operation and the path taken.
// Graphviz drew the pictures; tools/draw/view.h gives the ids in them.
"use strict";

/** @typedef {[to: number, staysInCall: boolean, cfgEdge: number]} GraphEdge */
/** @typedef {{id: string, function: number, block: number, first: number, edges: GraphEdge[]}} GraphNode */
/** @typedef {{function?: number, nodes: GraphNode[], svg: number}} PictureData The ICFG has no function. */

/** @param {Run} run */
function picturesOf(run) {
  return /** @type {{pictures?: PictureData[]}} */ (run.data.graphs).pictures;
}

/** @param {Run} run */
function hasIcfg(run) {
  return run.data.functions.length > 1;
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
    const point = this.run.point(stop);
    const before = this.run.previousInCall[stop];
    if (point.kind === "end" || point.operation !== this.nodes[this.nodeAt(stop)].first)
      return false;
    return before < 0 || this.nodeAt(before) !== this.nodeAt(stop) || point.edge !== undefined;
  }

  /**
   * The edge that leads on from a stop, as an index into its node's, or -1. Two nodes may have several
   * edges between them, so it must be the one that the run chose.
   * @param {number} stop @param {number} next The stop that follows it in this picture.
   */
  edgeAfter(stop, next) {
    const { run } = this;
    const staysInCall = run.previousInCall[next] === stop;
    // What a call gives is stored on the way to the part of the block that follows the call.
    const stores = run.point(next).kind === "store";
    const to = this.nodeAt(next) + Number(stores && !staysInCall);
    const { edge } = run.point(next);
    const hasJustReturned = this.before(stop) !== run.previousInCall[stop];
    const isThere =
      to === this.nodeAt(stop) || (hasJustReturned && run.point(stop).kind === "store");
    if (staysInCall && isThere && !edge) return -1;
    return this.nodes[this.nodeAt(stop)].edges.findIndex(
      ([target, isOwn, cfgEdge]) =>
        target === to && isOwn === staysInCall && (!cfgEdge || !edge || cfgEdge === edge),
    );
  }

  /** @param {number} stop */
  markPath(stop) {
    /** The node that each edge leaves, by the edge's id, the latest first. @type {Map<string, string>} */
    const taken = new Map();
    for (let next = stop, at; (at = this.before(next)) >= 0; next = at) {
      const edge = this.nodeAt(at) < 0 || this.nodeAt(next) < 0 ? -1 : this.edgeAfter(at, next);
      const { id } = this.nodes[this.nodeAt(at)] ?? {};
      if (edge >= 0) taken.set(`${id}-e${edge}`, id);
    }
    [...taken].forEach(([edge, node], index) => {
      this.find(node)?.classList.add("visited");
      this.find(edge)?.classList.add("taken", ...(index === 0 ? ["latest"] : []));
    });
  }

  /** Predict mode shows no other operations than those of this block so far. @param {Point} point */
  markKnown(point) {
    const last = point.operation - Number(point.kind !== "step" && point.kind !== "store");
    for (let operation = 0; operation <= last; operation++)
      this.find(`a_f${point.function}-b${point.block}-o${operation}`)?.classList.add("known");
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
    clearClasses(this.svg, "current", "visited", "taken", "latest", "known");
    this.svg.querySelector(".band")?.remove();
    this.markPath(stop);
    this.markKnown(this.run.point(stop));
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

  /** @param {number} stop @param {boolean} wantsIcfg */
  pictureFor(stop, wantsIcfg) {
    const { run } = this.context;
    const wanted = wantsIcfg && hasIcfg(run) ? undefined : run.point(stop).function;
    const data = picturesOf(run)?.find((picture) => picture.function === wanted);
    if (data && !this.drawn.has(data)) this.drawn.set(data, new GraphPicture(run, data));
    return data && this.drawn.get(data);
  }

  /** @param {Now} now */
  show({ stop, isHidden, switches }) {
    const { run, body } = this.context;
    const shown = isHidden ? Math.max(0, stop - 1) : stop;
    body.classList.toggle("fitted", switches.has("fit"));
    this.picture = this.pictureFor(shown, switches.has("icfg"));
    if (!this.picture) {
      body.replaceChildren(
        remark("This graph is too large for the page. `ite cfg` draws parts of it."),
      );
      return;
    }
    if (!this.picture.svg.isConnected) body.replaceChildren(this.picture.svg);
    const isOver = run.point(stop).kind === "end" && run.ending !== "failed";
    const focus = this.picture.mark(shown, !isHidden && !isOver);
    if (isHidden && stop === 0) clearClasses(body, "known");
    if (focus) keepInView(body, focus);
  }
}

PANES.push({
  id: "graph",
  title: "CFG",
  area: "side",
  switches: [
    { id: "fit", label: "Fit", key: "f", help: "The whole graph, however small" },
    {
      id: "icfg",
      label: "ICFG",
      key: "i",
      help: "The whole program, joined by its calls",
      isAvailable: hasIcfg,
    },
  ],
  isAvailable: (run) => picturesOf(run) !== undefined,
  opensShown: (run) => !run.heap.opensPane,
  create: (context) => new GraphPane(context),
});
