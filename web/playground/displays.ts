// The ways to show what a command printed: as text, round by round, pass by pass, as a graph or as a page.
import { button, make } from "./dom.ts";
import { Graph } from "./graph.ts";
import { passesDisplay } from "./passes.ts";
import type { Panel, Settings } from "./views.ts";

export interface Display {
  element: HTMLElement;
  buttons?: HTMLElement[];
  /** `isAnother` is false if only the program's text has changed since the last time. */
  show(output: string, isAnother: boolean): void;
  light?(parts: Element[]): void;
  reveal?(part: Element): void;
}

/** Where a display keeps its place, so that a link holds it. */
export interface Memory {
  settings(): Settings;
  remember(changes: Settings): void;
  /** Unlike remember(), it also updates the screen. */
  change(changes: Settings): void;
}

/** More would keep the browser busy for seconds. */
const MOST_ROWS = 4000;
const LONGEST_ROW = 2000;

/** The comments and source positions of a listing, and the positions that start other rows. */
const FAINT = /(^ *\d+:\d+ |^ *\/\/.*| @\d+:\d+[^"]*$)/;

function rowsOf(lines: string[], isListing: boolean): HTMLElement[] {
  const rows = lines.slice(0, MOST_ROWS).map((line) => {
    const text = line.length > LONGEST_ROW ? `${line.slice(0, LONGEST_ROW)}…` : line;
    const parts = isListing ? text.split(FAINT) : [text];
    const styled = parts.map((part, i) =>
      i % 2 ? make("span", { className: "faint" }, part) : part,
    );
    return make("div", { className: "row" }, ...styled);
  });
  const rest = lines.length - MOST_ROWS;
  if (rest > 0)
    rows.push(make("p", { className: "aside" }, `${rest} more lines are in the download.`));
  return rows;
}

function textDisplay(panel: Panel): Display {
  const element = make("div", { className: "text", tabIndex: 0 });
  return {
    element,
    show(output, isAnother) {
      const lines = output.replace(/\n$/, "").split("\n");
      element.replaceChildren(...(output ? rowsOf(lines, panel.links !== undefined) : []));
      if (isAnother) element.scrollTo(0, 0);
    },
    // scrollIntoView() would also scroll a course page that embeds the playground.
    reveal(part) {
      const top = part.getBoundingClientRect().top - element.getBoundingClientRect().top;
      if (top < 0 || top > element.clientHeight - 40)
        element.scrollBy(0, top - element.clientHeight / 3);
    },
  };
}

/** Of each function's tables it shows one round, and marks the rows that this round changed. */
function roundsDisplay(_panel: Panel, memory: Memory): Display {
  const element = make("div", { className: "text", tabIndex: 0 });
  const counter = make("output");
  const numberOf = (paragraph?: string[]) => Number(paragraph?.[0].match(/^Round (\d+)/)?.[1] ?? 0);
  const squeezed = (line: string) => line.replace(/ +/g, " ");
  let paragraphs: string[][] = [];
  let round = 1;

  function showRound(wanted: number): void {
    const last = paragraphs.reduce((last, paragraph) => Math.max(last, numberOf(paragraph)), 1);
    round = Math.max(1, Math.min(wanted || 1, last));
    counter.value = `Round ${round} of ${last}`;
    const shown = paragraphs.flatMap((lines, index) => {
      const number = numberOf(lines);
      const isLastOfFewer = number < round && numberOf(paragraphs[index + 1]) === 0;
      if (number > 0 && number !== round && !isLastOfFewer) return [];
      const before = new Set(paragraphs[index - 1]?.map(squeezed));
      return rowsOf([...lines, ""], false).map((row, at) => {
        const isNew = number > 1 && at > 1 && at < lines.length && !before.has(squeezed(lines[at]));
        row.classList.toggle("changed", isNew);
        row.classList.toggle("heading", at === 0 && !lines[0].startsWith("block"));
        row.classList.toggle("prose", !lines[at]?.includes("  "));
        return row;
      });
    });
    element.replaceChildren(...shown.slice(0, MOST_ROWS));
  }

  const stepper = (text: string, title: string, by: number) =>
    button(text, title, () => {
      showRound(round + by);
      memory.remember({ round: String(round) });
    });
  return {
    element,
    buttons: [stepper("‹", "Previous round", -1), counter, stepper("›", "Next round", 1)],
    show(output) {
      paragraphs = output.split("\n\n").map((paragraph) => paragraph.trimEnd().split("\n"));
      showRound(parseInt(memory.settings().round ?? ""));
    },
  };
}

/** The page that `ite` writes, in a frame that can reach neither this page nor its storage. */
function pageDisplay(_panel: Panel, memory: Memory): Display {
  const element = make("div", { className: "page" });
  let listening = new AbortController();
  return {
    element,
    show(output) {
      // A new frame for each page adds no entry to the browser's history.
      const frame = make("iframe", { title: "The page that the command writes", srcdoc: output });
      frame.setAttribute("sandbox", "allow-scripts");
      let hasStarted = false;
      listening.abort();
      listening = new AbortController();
      const hear = ({ source, data }: MessageEvent) => {
        if (source !== frame.contentWindow || typeof data?.iteView !== "string") return;
        if (hasStarted) return memory.remember({ page: data.iteView || undefined });
        hasStarted = true;
        const iteTheme = document.documentElement.dataset.theme;
        frame.contentWindow?.postMessage({ iteView: memory.settings().page, iteTheme }, "*");
      };
      addEventListener("message", hear, { signal: listening.signal });
      element.replaceChildren(frame);
    },
  };
}

export const DISPLAYS: Record<Panel["display"], (panel: Panel, memory: Memory) => Display> = {
  text: textDisplay,
  rounds: roundsDisplay,
  graph: () => new Graph(),
  passes: (_, memory) => passesDisplay(memory),
  page: pageDisplay,
};
