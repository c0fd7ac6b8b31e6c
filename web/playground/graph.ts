// A picture that pans and zooms by mouse, touch and keyboard. It fits itself to its pane until the
// user moves it, and from then on stays where it is put, even when an edit redraws it.
import { select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import { button, make } from "./dom.ts";
import { parseSvg, SVG } from "./svg.ts";

const MARGIN = 16;
/** The scales between which a picture opens. Below the first, its text could not be read. */
const SMALLEST = 0.75;
const LARGEST = 1.6;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

export class Graph {
  readonly element = make("div", { className: "graph", tabIndex: 0 });
  readonly buttons = [
    button("−", "Zoom out", () => this.zoomBy(1 / 1.3)),
    button("+", "Zoom in", () => this.zoomBy(1.3)),
    button("Fit", "Show the whole graph", () => this.fit(0)),
  ];
  private readonly sheet = make("div", { className: "sheet" });
  private readonly selection = select(this.element);
  private readonly zoom = zoom<HTMLDivElement, unknown>().scaleExtent([0.01, 8]);
  private size = { width: 1, height: 1 };
  /** The least scale to which it fits itself, until the user moves it. */
  private fitsDownTo?: number = SMALLEST;

  constructor() {
    this.element.append(this.sheet);
    this.element.setAttribute("role", "group");
    this.element.setAttribute("aria-label", "Graph. Arrows pan, + and - zoom, and 0 fits.");
    this.zoom
      .filter((event) => (event.type === "wheel" ? event.ctrlKey : !event.button))
      .wheelDelta((event) => -Math.max(-30, Math.min(30, event.deltaY)) / 100)
      .on("zoom", ({ transform: { x, y, k }, sourceEvent }) => {
        this.sheet.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
        if (sourceEvent) this.fitsDownTo = undefined;
      });
    this.selection.call(this.zoom);
    this.element.addEventListener("wheel", (event) => {
      event.preventDefault();
      if (!event.ctrlKey) this.panBy(-event.deltaX, -event.deltaY);
    });
    this.element.addEventListener("keydown", (event) => this.press(event));
    new ResizeObserver(() => this.place()).observe(this.element);
  }

  show(text: string, isAnother: boolean): void {
    this.showPicture(parseSvg(text), isAnother);
  }

  showPicture(svg: SVGSVGElement, isAnother: boolean): void {
    const { width, height } = (this.size = svg.viewBox.baseVal);
    svg.setAttribute("width", String(width));
    svg.setAttribute("height", String(height));
    this.sheet.replaceChildren(svg);
    this.zoom.translateExtent([
      [-MARGIN, -MARGIN],
      [width + MARGIN, height + MARGIN],
    ]);
    if (isAnother) this.fitsDownTo = SMALLEST;
    this.place();
  }

  /** A group in SVG has no background, so a band is laid over each lit part. */
  light(parts: Element[]): void {
    for (const band of this.sheet.querySelectorAll(".band")) band.remove();
    for (const part of parts as SVGGraphicsElement[]) {
      if (!this.sheet.contains(part)) continue;
      const { x, y, width, height } = part.getBBox();
      const band = document.createElementNS(SVG, "rect");
      const shape = {
        class: "band",
        x: x - 2,
        y: y - 1,
        width: width + 3,
        height: height + 2,
        rx: 2,
      };
      for (const [name, value] of Object.entries(shape)) band.setAttribute(name, String(value));
      part.after(band);
    }
  }

  /** Moves the part to the middle, unless it is in sight. */
  reveal(part: Element): void {
    const box = part.getBoundingClientRect();
    const pane = this.element.getBoundingClientRect();
    const shift = (start: "left" | "top", end: "right" | "bottom") =>
      box[start] >= pane[start] && box[end] <= pane[end]
        ? 0
        : (pane[start] + pane[end] - box[start] - box[end]) / 2;
    const [x, y] = [shift("left", "right"), shift("top", "bottom")];
    if (x || y) this.panBy(x, y);
  }

  private place(): void {
    if (this.fitsDownTo !== undefined) this.fit(this.fitsDownTo);
    else this.panBy(0, 0);
  }

  private fit(least: number): void {
    const { clientWidth, clientHeight } = this.element;
    const { width, height } = this.size;
    const whole = Math.min(
      clientWidth / (width + 2 * MARGIN),
      clientHeight / (height + 2 * MARGIN),
    );
    const scale = Math.max(least, Math.min(whole, LARGEST), 0.01);
    const x = (clientWidth - width * scale) / 2;
    this.selection.call(
      this.zoom.transform,
      zoomIdentity.translate(x, MARGIN * scale).scale(scale),
    );
    this.panBy(0, 0);
    this.fitsDownTo = least;
  }

  private panBy(x: number, y: number): void {
    const { k } = zoomTransform(this.element);
    this.selection.call(this.zoom.translateBy, x / k, y / k);
    this.fitsDownTo = undefined;
  }

  private zoomBy(factor: number): void {
    this.selection.call(this.zoom.scaleBy, factor);
    this.fitsDownTo = undefined;
  }

  private press(event: KeyboardEvent): void {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in ARROWS) this.panBy(60 * ARROWS[key][0], 60 * ARROWS[key][1]);
    else if (key === "+" || key === "=") this.zoomBy(1.3);
    else if (key === "-") this.zoomBy(1 / 1.3);
    else if (key === "0") this.fit(0);
    else return;
    event.preventDefault();
  }
}
