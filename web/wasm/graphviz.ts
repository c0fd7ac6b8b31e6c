// Graphviz from @viz-js/viz, with the results and the messages of tools/os/graphviz.c.
import { formats, instance } from "@viz-js/viz";

export type Layout =
  { output: string } | { problem: string; end: "missing" | "timed out" | "refused" };

export interface Graphviz {
  layOut(dot: string, engine: string, format: string): Layout;
  /** It has crashed, so the next graph needs a new one. */
  isBroken: boolean;
}

/** Strings, comments, and the brackets of graphs and of HTML labels. */
const TOKEN = /"(?:[^"\\]|\\.)*"|\/\*.*?\*\/|(?:\/\/|#)[^\n]*|->|\S/gs;

/**
 * `dot` reads every graph of a file, but @viz-js/viz only the first. So each graph is handed over by
 * itself, after as many empty lines as keep the line numbers of messages right.
 */
function splitGraphs(dot: string): string[] {
  const graphs: string[] = [];
  let start = 0;
  let lines = 0;
  let braces = 0;
  let hasWords = false;
  const take = (end: number) => {
    const graph = dot.slice(start, end);
    graphs.push("\n".repeat(lines) + graph);
    lines += graph.split("\n").length - 1;
    start = end;
    hasWords = false;
  };
  const tokens = new RegExp(TOKEN);
  for (let match; (match = tokens.exec(dot));) {
    const [token] = match;
    hasWords ||= !/^(\/\*|\/\/|#)/.test(token);
    for (let angles = Number(token === "<"); angles > 0 && tokens.lastIndex < dot.length;) {
      const character = dot[tokens.lastIndex++];
      angles += Number(character === "<") - Number(character === ">");
    }
    if (token === "{") braces++;
    if (token === "}" && --braces === 0) take(tokens.lastIndex);
  }
  if (hasWords) take(dot.length);
  return graphs;
}

/**
 * This Graphviz has no fonts to measure, only tables of widths, and would take our monospace font
 * for Times. So a picture is laid out in a font of the same widths that the tables have.
 * It takes each byte outside ASCII for a space, and three of those in Times are nearer to the width of
 * a sign. So the arrows of a legend, which are all signs, keep their font.
 */
function inKnownFont(dot: string): string {
  return dot.replace(
    /\b(fontname|face)="DejaVu Sans Mono"(?![^<>]*>[^ -~]+<)/g,
    '$1="Liberation Mono"',
  );
}

function inOurFont(svg: string): string {
  return svg.replaceAll('font-family="Liberation Mono"', 'font-family="DejaVu Sans Mono"');
}

/** Debian's Graphviz lists edges by their numbers, and our messages follow that order. */
function withEdgesByNumber(json: string): string {
  const graph = JSON.parse(json) as { edges?: { _gvid: number }[] };
  graph.edges?.sort((a, b) => a._gvid - b._gvid);
  return JSON.stringify(graph);
}

function refusal(reason: string): Layout {
  return { end: "refused", problem: `Graphviz failed: ${reason}` };
}

export async function loadGraphviz(): Promise<Graphviz> {
  const viz = await instance();

  function layOutEach(dot: string, engine: string, format: string): Layout {
    const isPicture = format === "svg" || format === "json";
    let output = "";
    for (const graph of splitGraphs(dot)) {
      const result = viz.render(isPicture ? inKnownFont(graph) : graph, { engine, format });
      const error = result.errors.find(({ level }) => level === "error")?.message;
      if (error) return refusal(error.startsWith("syntax error") ? error : `Error: ${error}`);
      if (result.status === "failure") return refusal("it gave no reason");
      if (format === "svg") output += inOurFont(result.output);
      else output += format === "json" ? withEdgesByNumber(result.output) : result.output;
    }
    return { output };
  }

  const graphviz: Graphviz = {
    isBroken: false,
    layOut(dot, engine, format) {
      if (!formats.includes(format)) {
        const problem =
          `the WebAssembly build of Ite cannot write ${format}; write svg, which any browser ` +
          `shows and prints, or give the dot to Graphviz's \`dot -T${format}\``;
        return { end: "missing", problem };
      }
      try {
        return layOutEach(dot, engine, format);
      } catch (error) {
        graphviz.isBroken = true;
        return refusal(String(error));
      }
    },
  };
  return graphviz;
}
