// @figure: a graph that `ite` writes, laid out by Graphviz and put into the slide as SVG. Marking
// and fading happen after the layout, so nothing moves while a figure builds up.
import { escape, run } from "./directive.js";
import { playgroundLink } from "./playground.js";

/** @import {Context, Directive, Panel} from "./directive.js" */

const USUAL_SCALE = 2.2;
const USUAL_HEIGHT = 520;
const NODE_OR_EDGE = /<g id="[^"]*" class="(node|edge)([^"]*)">\s*<title>([^<]*)<\/title>/g;

/** The part of a tree from one node down. `ite` writes a node or an edge a line, parents first.
 * @param {string} dot @param {string} root */
function subtree(dot, root) {
  const inside = new Set([root]);
  const lines = dot.split("\n").map((text) => {
    const [, from, to = from] = text.match(/^\s*"?(n\d+)"?(?: -> "?(n\d+))?/) ?? [];
    if (inside.has(from)) inside.add(to);
    return { text, from };
  });
  if (!lines.some(({ from }) => from === root)) throw new Error(`there is no node ${root}`);
  return lines.flatMap(({ text, from }) => (!from || inside.has(from) ? [text] : [])).join("\n");
}

/** @param {Directive} directive */
function commandOf({ argument }) {
  return argument.includes("--format") ? argument : `${argument} --format dot`;
}

/** @param {Directive} directive @param {Context} context */
function draw(directive, context) {
  const status = Number(directive.get("status") ?? 0);
  let graph = run(commandOf(directive), context.folder, { status });
  if (graph.startsWith("<")) return graph;
  const root = directive.get("root");
  // A leaf has no outline, and so would have nothing to mark.
  if (root) graph = subtree(graph, root).replaceAll("shape=plaintext", "penwidth=0");
  if (directive.has("bare"))
    graph = graph.replace(
      /(subgraph cluster_\d+ {\n).*\n.*label=.*\n/g,
      "$1peripheries=0; margin=0\n",
    );
  const settings = directive.list("graph").map((setting) => setting.replace(/=(.*)/, '="$1";'));
  const input = graph.replace(/}\s*$/, `${settings.join(" ")}}`);
  return run("dot -Tsvg -Gbgcolor=transparent", context.folder, { input });
}

/** `B1` names the node `f:B1` too, and `B0->B1` an edge. @param {string} name @param {string} title */
function names(name, title) {
  const [wanted, ends] = [name.split("->"), title.split("->")];
  const same = (/** @type {string} */ end, /** @type {number} */ index) =>
    `:${end}`.endsWith(`:${wanted[index]}`);
  return wanted.length === ends.length && ends.every(same);
}

/** @param {string} title */
function unescape(title) {
  return title.replaceAll("&#45;", "-").replaceAll("&gt;", ">").replaceAll("&lt;", "<");
}

/** An edge fades with either of its ends. @param {string} svg @param {Directive} directive */
function emphasize(svg, directive) {
  const [marked, faded] = [directive.list("mark"), directive.list("fade")];
  const titles = [...svg.matchAll(NODE_OR_EDGE)].map((match) => unescape(match[3]));
  for (const name of [...marked, ...faded])
    if (!titles.some((title) => names(name, title)))
      throw new Error(`the figure has no ${name}, only ${titles.join(" ")}`);
  return svg.replace(NODE_OR_EDGE, (_, kind, classes, escaped) => {
    const title = unescape(escaped);
    const fades = [title, ...title.split("->")].some((part) => faded.some((n) => names(n, part)));
    const state = fades ? "faded" : marked.some((name) => names(name, title)) ? "marked" : "";
    return `<g class="${kind}${classes} ${state}">`;
  });
}

/** @param {Directive} directive @param {Context} context @returns {Panel} */
export function figure(directive, context) {
  const svg = emphasize(draw(directive, context), directive);
  const [, box, drawing] = svg.match(/<svg[^>]*viewBox="([^"]*)"[^>]*>(.*)<\/svg>/s) ?? [];
  if (!box) throw new Error("the command drew nothing");
  const [, , width, height] = box.split(" ").map(Number);
  // Marp would take a comment for a speaker's note, and a blank line for the end of the HTML.
  const content = drawing.replace(/<!--.*?-->|<title>.*?<\/title>| id="[^"]*"|\n/gs, "");
  const title = directive.get("title") ?? "";
  const link = playgroundLink(commandOf(directive), context);
  return {
    html:
      (title ? `<div class="caption">${escape(title)}</div>` : "") +
      `<div class="figure" style="--width:${width};--height:${height}">` +
      `<svg viewBox="${box}" role="img" aria-label="${escape(directive.argument)}">${content}</svg>` +
      `${link ? `<a class="playground" ${link}></a>` : ""}</div>`,
    width: Math.max(width * Math.min(USUAL_SCALE, USUAL_HEIGHT / height), title.length * 13),
  };
}
