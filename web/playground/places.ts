// Ties the parts of a listing or a picture to the source. Each way of linking finds elements, and
// asks `ite` for the JSON that says which span of the text each of them stands for.
import type { Text } from "@codemirror/state";
import type { Panel } from "./views.ts";

/** Offsets into the editor's text. */
export interface Span {
  from: number;
  to: number;
}

export interface Link extends Span {
  element: Element;
}

/** As `ite` writes it: the line and column of the start, and those just past the end. */
export type Range = [number, number, number, number];

interface Operation {
  line: number;
  col: number;
  source?: { end: [number, number]; at: [number, number]; store?: Range };
}

export interface Cfg {
  functions: { name: string; blocks: { ops: Operation[] }[] }[];
}

interface Context {
  root: Element;
  /** The result of a command with `--format json`, or nothing if it fails. */
  json<Type>(command: string): Promise<Type | undefined>;
}

type Found = [Element, Range | undefined][];

/** Ite counts characters, where JavaScript counts two for some of them. */
export function spanOf(doc: Text, [line, col, endLine, endCol]: Range): Span {
  const offset = (line: number, col: number) => {
    if (line > doc.lines) return doc.length;
    const { from, text } = doc.line(Math.max(line, 1));
    if (!/[\ud800-\udbff]/.test(text)) return from + Math.min(col - 1, text.length);
    return from + [...text].slice(0, col - 1).join("").length;
  };
  return { from: offset(line, col), to: offset(endLine, endCol) };
}

function rangeOf({ line, col, source }: Operation): Range | undefined {
  return source && (source.store ?? [line, col, ...source.end]);
}

/** Several nodes can stand at one position, so each position has a list, outermost first. */
async function nodesByPosition({ json }: Context): Promise<Map<string, Range[]>> {
  const nodes = new Map<string, Range[]>();
  const stack: unknown[] = [await json("ast")];
  while (stack.length > 0) {
    const value = stack.pop() as { line?: number; col?: number; range?: Range } | null;
    if (typeof value !== "object" || !value) continue;
    const position = `${value.line}:${value.col}`;
    if (value.range) nodes.set(position, [...(nodes.get(position) ?? []), value.range]);
    for (const child of Object.values(value).reverse()) stack.push(child);
  }
  return nodes;
}

/** The operations by their positions, which are those that bytecode gives its instructions. */
async function operationsByPosition({ json }: Context): Promise<Map<string, Range | undefined>> {
  const functions = (await json<Cfg>("cfg"))?.functions ?? [];
  const all = functions.flatMap(({ blocks }) => blocks.flatMap(({ ops }) => ops));
  return new Map(all.reverse().map((op) => [op.source?.at.join(":") ?? "", rangeOf(op)]));
}

const rows = (root: Element) => [...root.querySelectorAll(".row")];
const firstPosition = (text: string | null) => text?.match(/\b\d+:\d+\b/)?.[0] ?? "";

/** The piece of a listing says nothing of its function, but lies in the frame that has its id. */
function frameAround(piece: SVGGraphicsElement, root: Element): Element | undefined {
  const { x, y } = piece.getBBox();
  return [...root.querySelectorAll<SVGGraphicsElement>("g.function")].find((frame) => {
    const box = frame.getBBox();
    return box.x <= x && x <= box.x + box.width && box.y <= y && y <= box.y + box.height;
  });
}

/** In a graph from bytecode, the node `f1-i4` has rows such as `5: load b`. */
async function instructionsInGraph(context: Context): Promise<Found> {
  const nodes = [...context.root.querySelectorAll<SVGGraphicsElement>("g.node")];
  if (!nodes.some(({ id }) => id.includes("-i"))) return [];
  type Bytecode = { functions: { instructions: { line: number; col: number }[] }[] };
  const bytecode = await context.json<Bytecode>("bytecode");
  const operations = await operationsByPosition(context);
  return nodes.flatMap((node) => {
    const { id } = (node.matches(".piece") && frameAround(node, context.root)) || node;
    const instructions = bytecode?.functions[parseInt(id.slice(1))]?.instructions;
    return [...node.querySelectorAll("text")].map((text): Found[0] => {
      const at = instructions?.[Number(text.textContent?.match(/^\s*(\d+):/)?.[1])];
      return [text, at && operations.get(`${at.line}:${at.col}`)];
    });
  });
}

/** The id of an operation's row counts its function, its block and itself. */
function operationsIn(root: Element, cfg: Cfg | undefined): Found {
  return [...root.querySelectorAll("g[id*='-o']")].map((element) => {
    const [f, b, o] = element.id.match(/\d+/g)?.map(Number) ?? [];
    const operation = cfg?.functions[f]?.blocks[b]?.ops[o];
    return [element, operation && rangeOf(operation)];
  });
}

const wholeLine = (line: number): Range | undefined =>
  line ? [line, 1, line, Infinity] : undefined;

const WAYS: Record<NonNullable<Panel["links"]>, (context: Context) => Promise<Found>> = {
  async tokens({ root, json }) {
    const tokens = (await json<{ tokens: { range: Range }[] }>("tokens"))?.tokens;
    return rows(root).map((row, index) => [row, tokens?.[index]?.range]);
  },

  // A row of the text starts with its node's position, and the picture has it as a tooltip.
  async nodes(context) {
    const nodes = await nodesByPosition(context);
    const drawn = [...context.root.querySelectorAll("g.node")];
    drawn.sort((a, b) => parseInt(a.id.slice(4)) - parseInt(b.id.slice(4)));
    return [...drawn, ...rows(context.root)].map((element) => {
      const tooltip = element.querySelector("[data-tooltip]")?.getAttribute("data-tooltip");
      const ranges = nodes.get(firstPosition(tooltip ?? element.textContent)) ?? [];
      return [element, ranges.length > 1 ? ranges.shift() : ranges[0]];
    });
  },

  async operations(context) {
    const found = operationsIn(context.root, await context.json<Cfg>("cfg"));
    return [...found, ...(await instructionsInGraph(context))];
  },

  // Each graph says after which pass it stands, and each reason which line it is about.
  async passes({ root, json }) {
    const story = await json<{ passes: { cfg: Cfg }[] }>("cfg");
    const marked = (key: string) => [...root.querySelectorAll<HTMLElement>(`[data-${key}]`)];
    return [
      ...marked("pass").flatMap((graph) =>
        operationsIn(graph, story?.passes[Number(graph.dataset.pass)]?.cfg),
      ),
      ...marked("line").map((reason): Found[0] => [reason, wholeLine(Number(reason.dataset.line))]),
    ];
  },

  // An instruction without a position of its own belongs with the one above.
  async instructions(context) {
    const operations = await operationsByPosition(context);
    let range: Range | undefined;
    return rows(context.root).map((row) => {
      const text = row.textContent ?? "";
      if (!/^\s*\d+ /.test(text)) return [row, undefined];
      const [, position, ...written] =
        text.match(/ @(\d+:\d+)(?: (\d+):(\d+)-(\d+):(\d+))?(?=[^"]*$)/) ?? [];
      if (position)
        range =
          operations.get(position) ?? (written[0] ? (written.map(Number) as Range) : undefined);
      return [row, range];
    });
  },

  async lines({ root }) {
    return rows(root).map((row) => {
      const line = Number(row.textContent?.match(/^ +(\d+) {2}/)?.[1]);
      return [row, wholeLine(line)];
    });
  },

  // A row that mentions a position stands for the operation or the innermost node there.
  async positions(context) {
    const nodes = await nodesByPosition(context);
    const functions = (await context.json<Cfg>("cfg"))?.functions ?? [];
    const all = functions.flatMap(({ blocks }) => blocks.flatMap(({ ops }) => ops));
    const starts = new Map(all.reverse().map((op) => [`${op.line}:${op.col}`, rangeOf(op)]));
    return rows(context.root).map((row) => {
      const position = firstPosition(row.textContent);
      return [row, starts.get(position) ?? nodes.get(position)?.at(-1)];
    });
  },
};

export async function findLinks(panel: Panel, doc: Text, context: Context): Promise<Link[]> {
  const found = panel.links ? await WAYS[panel.links](context) : [];
  return found.flatMap(([element, range]) => (range ? { element, ...spanOf(doc, range) } : []));
}

/** The smallest parts that hold the span, or else all that lie within it. */
export function linksAt(links: Link[], { from, to }: Span): Link[] {
  const around = links.filter((link) => link.from <= from && to <= link.to);
  const least = around.reduce((least, link) => Math.min(least, link.to - link.from), Infinity);
  if (around.length > 0) return around.filter((link) => link.to - link.from === least);
  return links.filter((link) => from <= link.from && link.to <= to);
}
