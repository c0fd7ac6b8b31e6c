// Steps through the optimiser. The parts come from the page that `ite opt` writes, which has a section
// for each pass. Here its graphs also pan, zoom and point at the source.
import type { Display, Memory } from "./displays.ts";
import { button, make } from "./dom.ts";
import { Graph } from "./graph.ts";
import { inARow } from "./svg.ts";

const TOO_LARGE = "Some graphs are too large to draw. Choose one function, or Text.";

const UNTOUCHED = "Unchanged: what is yellow is from an earlier pass";
const MOST_REASONS = 1000;
const AFTER = "figure:not(.before)";

/** The page has no figure for a pass that has nothing to say. Each function's heading finds its last. */
function latestFigures(sections: Element[]): Element[] {
  const figures = sections.flatMap((section) => [...section.querySelectorAll(AFTER)]);
  const heading = (figure: Element) => figure.parentElement?.previousElementSibling?.textContent;
  return [...new Map(figures.map((figure) => [heading(figure), figure])).values()];
}

/** Only text and code are copied. */
function reasonFrom(paragraph: Element): HTMLElement {
  const parts = [...paragraph.childNodes].map(({ nodeName, textContent }) =>
    make(
      nodeName === "CODE" ? "code" : "span",
      { className: nodeName === "SMALL" ? "faint" : "" },
      textContent ?? "",
    ),
  );
  const isChange = paragraph.matches(".change");
  const reason = make(
    "li",
    { className: isChange ? "change" : "refusal" },
    make("b", {}, isChange ? "Changed" : "Left alone"),
    ...parts,
  );
  reason.dataset.line = paragraph.querySelector("small")?.textContent?.match(/\d+/)?.[0] ?? "";
  return reason;
}

class Side {
  readonly graph = new Graph();
  private readonly caption = make("h2");
  private readonly tools = make("div", { className: "tools" }, ...this.graph.buttons);
  readonly element = make(
    "div",
    { className: "side" },
    this.caption,
    this.graph.element,
    this.tools,
  );

  show(figures: Element[], pass: number, isAnother: boolean, title?: string): void {
    const pictures = figures.flatMap((figure) => figure.querySelector("svg") ?? []);
    const captioned = figures.find((figure) => !figure.matches(".same")) ?? figures[0];
    const caption = title ?? captioned?.querySelector("figcaption")?.textContent ?? "";
    this.caption.textContent = pictures.length < figures.length ? TOO_LARGE : caption;
    this.element.hidden = figures.length === 0;
    this.element.dataset.pass = String(pass);
    this.graph.showPicture(inARow(pictures), isAnother);
  }
}

export function passesDisplay(memory: Memory): Display {
  const steps = make("div", { className: "steps" });
  const summary = make("p", { className: "summary" });
  const reasons = make("ul", { className: "reasons", tabIndex: 0 });
  const [before, after] = [new Side(), new Side()];
  const sides = make("div", { className: "sides" }, before.element, after.element);
  let source = "";
  let page = new Document();
  let shown = -1;

  function showSteps(labels: Element[]): void {
    const choose = (pass: number) => memory.change({ pass: String(pass) });
    const hadFocus = steps.contains(document.activeElement);
    const choices = labels.map((label, pass) => {
      const isIdle = label.matches(".idle");
      const choice = button(label.textContent ?? "", isIdle ? "It changes nothing" : "", () =>
        choose(pass),
      );
      choice.classList.toggle("idle", isIdle);
      choice.setAttribute("aria-pressed", String(pass === shown));
      choice.tabIndex = pass === shown ? 0 : -1;
      return choice;
    });
    steps.replaceChildren(...choices);
    if (hadFocus) choices[shown].focus({ preventScroll: true });
    steps.onkeydown = ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step) choices[shown + step]?.click();
    };
  }

  return {
    element: make("div", { className: "passes" }, steps, summary, reasons, sides),
    show(output, isAnother) {
      if (output !== source) page = new DOMParser().parseFromString((source = output), "text/html");
      const sections = page.querySelectorAll("section");
      const wanted = parseInt(memory.settings().pass ?? "1") || 0;
      const pass = Math.max(0, Math.min(wanted, sections.length - 1));
      const hasMoved = isAnother || pass !== shown;
      shown = pass;
      const all = (selector: string) => [...sections[pass].querySelectorAll(selector)];
      showSteps([...page.querySelectorAll("label")]);
      summary.textContent = all(".summary")[0].textContent;
      reasons.replaceChildren(...all(".reasons p").slice(0, MOST_REASONS).map(reasonFrom));
      if (hasMoved) reasons.scrollTo(0, 0);
      before.show(all("figure.before"), pass - 1, hasMoved);
      if (all("figure").length > 0) after.show(all(AFTER), pass, hasMoved);
      else after.show(latestFigures([...sections].slice(0, pass)), pass, hasMoved, UNTOUCHED);
    },
    light: (parts) => [before, after].forEach(({ graph }) => graph.light(parts)),
    reveal: (part) =>
      [before, after].find(({ element }) => element.contains(part))?.graph.reveal(part),
  };
}
