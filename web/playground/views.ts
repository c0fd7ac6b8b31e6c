// What the playground can show. A view is a tab, each of its modes is a row of panels, and each
// panel is one `ite` command with a way to display what it prints. The page is built from this
// table, so a new view is a new row.
import { catalog, takes } from "./catalog.ts";
import { BLANK, DRAWING, type Program, TABLE } from "./program.ts";

/** The chosen view, its mode as `show`, and the values of the controls, by the names of options. */
export type Settings = Record<string, string | undefined>;

export interface Panel {
  /** The words after `ite`, without the file and without what the controls add. */
  words: string;
  display: "graph" | "text" | "rounds" | "passes" | "page";
  /** How its parts are tied to the source; places.ts has the ways. */
  links?: "tokens" | "nodes" | "operations" | "instructions" | "lines" | "positions" | "passes";
  title?: string;
  /** It lies above the others, and is only as high as its text. */
  isBanner?: boolean;
  /** Whether it shows the student's own dot as Graphviz draws it, in place of the command. */
  drawsDot?(program: Program): boolean;
  /** The part of the output that is shown, if not all is. */
  digest?(output: string): string;
  /** What the user must do before the command makes sense, if anything. */
  waitsFor?(program: Program, settings: Settings): string | false;
}

export interface Mode {
  id: string;
  title: string;
  panels: Panel[];
  /** The options of those controls that mean nothing here. */
  without?: string[];
  /** The analyses that have this mode, if not all do. */
  analyses?: string[];
}

/** It stands for `--option`: a menu if it has choices, a box if it has a hint, or else a switch. */
export interface Control {
  option: string;
  label: string;
  /** The first is the default. */
  choices?: string[];
  hint?: string;
  /** What the box offers. */
  suggestions?: string[];
  isNumber?: boolean;
}

export interface View {
  id: string;
  title: string;
  group: string;
  about: string;
  modes: Mode[];
  controls: Control[];
}

/** Its choices are the functions of the program. */
export const FUNCTION: Control = { option: "function", label: "Function", choices: [] };
/** Its value is an operand of `ite analyze`, and no option. */
export const ANALYSIS: Control = {
  option: "analysis",
  label: "Analysis",
  choices: ["live", ...catalog.analyses.filter((name) => name !== "live")],
};
const menu = (command: string, option: string, label: string): Control => ({
  option,
  label,
  choices: catalog.options[command][option],
});
const ORDER = menu("run", "order", "Order");
const BLOCKS = menu("cfg", "blocks", "Blocks");
const COLLECTOR = menu("run", "gc", "Collector");
const SSA: Control = { option: "ssa", label: "SSA" };
const COUNTS: Control = { option: "counts", label: "Count a run" };
const HEAP_SIZE: Control = { option: "max-heap", label: "Size", hint: "256M" };

type Links = Panel["links"];
const graph = (words: string, links?: Links): Panel => ({ words, display: "graph", links });
const text = (words: string, links?: Links): Panel => ({ words, display: "text", links });
const mode = (id: string, title: string, ...panels: Panel[]): Mode => ({ id, title, panels });

/** Marks on the starting text would only give the answer away. */
const isUndrawn = ({ drawing }: Program) => drawing === BLANK.drawing;

function graphOrText(words: string): Mode[] {
  return [
    mode("graph", "Graph", graph(words, "operations")),
    mode("text", "Text", text(`${words} --format text`, "lines")),
  ];
}

export const VIEWS: View[] = [
  {
    id: "tokens",
    title: "Tokens",
    group: "Syntax",
    about: "What the scanner cuts the text into.",
    modes: [mode("text", "Text", text("tokens", "tokens"))],
    controls: [],
  },
  {
    id: "ast",
    title: "AST",
    group: "Syntax",
    about: "The syntax tree that the parser builds.",
    modes: [
      mode("graph", "Tree", graph("ast", "nodes")),
      mode("text", "Text", text("ast", "nodes")),
    ],
    controls: [FUNCTION, { option: "line", label: "Line", hint: "all", isNumber: true }],
  },
  {
    id: "cfg",
    title: "CFG",
    group: "Graphs",
    about: "The control-flow graph of each function.",
    modes: [
      ...graphOrText("cfg"),
      {
        ...mode("cuts", "Cut listing", graph("cfg --listing", "operations")),
        without: ["blocks", "from", "statements", "ssa"],
      },
    ],
    controls: [
      FUNCTION,
      BLOCKS,
      menu("cfg", "from", "From"),
      { option: "statements", label: "Statements" },
      SSA,
      COUNTS,
    ],
  },
  {
    id: "icfg",
    title: "ICFG",
    group: "Graphs",
    about: "The graphs of all functions, joined by calls and returns.",
    modes: graphOrText("icfg"),
    controls: [FUNCTION, { option: "calls", label: "Calls only" }, SSA, COUNTS],
  },
  {
    id: "analyze",
    title: "Analyses",
    group: "Graphs",
    about: "Dominators, loops and dataflow facts, and the rounds that find them.",
    modes: [
      mode("graph", "Graph", graph("analyze", "operations")),
      mode("text", "Table", text("analyze")),
      {
        ...mode("rounds", "Rounds", graph("cfg", "operations"), {
          words: "analyze --rounds",
          display: "rounds",
        }),
        analyses: catalog.analysesWithRounds,
      },
      { ...mode("tree", "Tree", graph("analyze --tree")), analyses: catalog.analysesWithTrees },
    ],
    controls: [ANALYSIS, FUNCTION, BLOCKS, SSA],
  },
  {
    id: "opt",
    title: "Optimiser",
    group: "Graphs",
    about: "What each pass changes, what it leaves alone, and why.",
    modes: [
      mode("passes", "Pass by pass", { words: "opt --each", display: "passes", links: "passes" }),
      mode("graph", "Result", graph("opt", "operations")),
      mode("text", "Text", text("opt --each --format text", "lines")),
    ],
    controls: [
      FUNCTION,
      { option: "passes", label: "Passes", hint: "all, or a,b,c", suggestions: catalog.passes },
      { ...SSA, label: "Stay in SSA" },
    ],
  },
  {
    id: "bytecode",
    title: "Bytecode",
    group: "Code",
    about: "The instructions for the stack machine.",
    modes: [mode("text", "Text", text("bytecode", "instructions"))],
    controls: [ORDER, { option: "fused", label: "Superinstructions" }],
  },
  {
    id: "classes",
    title: "Classes",
    group: "Code",
    about: "The offsets of fields, static members, and the tables that calls go through.",
    modes: [mode("graph", "Graph", graph("classes")), mode("text", "Text", text("classes"))],
    controls: [],
  },
  {
    id: "stages",
    title: "Side by side",
    group: "Code",
    about: "Point at the source to light its node, its operation and its instructions.",
    modes: [
      mode(
        "all",
        "All",
        { ...graph("ast", "nodes"), title: "AST" },
        { ...graph("cfg", "operations"), title: "CFG" },
        { ...text("bytecode", "instructions"), title: "Bytecode" },
      ),
    ],
    controls: [FUNCTION, ORDER],
  },
  {
    id: "run",
    title: "Output",
    group: "Run",
    about: "What the program prints.",
    modes: [mode("text", "Text", text("run"))],
    controls: [
      ORDER,
      COLLECTOR,
      { option: "optimise", label: "Optimise" },
      { option: "stats", label: "Statistics" },
    ],
  },
  {
    id: "step",
    title: "Stepper",
    group: "Run",
    about: "The run, one operation at a time, forwards and back.",
    modes: [
      mode("page", "Step", { words: "step", display: "page" }),
      mode("trace", "Trace", text("trace", "positions")),
    ],
    controls: [ORDER, COLLECTOR, { option: "gc-stress", label: "Collect often" }],
  },
  {
    id: "orders",
    title: "Orders",
    group: "Run",
    about: "What it prints under every order of operands.",
    modes: [
      mode("text", "Outcomes", text("orders", "positions")),
      mode("graph", "Graph", {
        ...graph("orders"),
        waitsFor: (_, { at }) =>
          !at && "Type the line and column of an operator above, such as 4:16.",
      }),
    ],
    controls: [{ option: "at", label: "Expression at", hint: "line:col" }],
  },
  {
    id: "heap",
    title: "Heap",
    group: "Run",
    about: "The objects, and what the garbage collector does with them.",
    modes: [
      mode("objects", "Objects", graph("heap")),
      mode("map", "Memory", graph("heap --map")),
      { ...mode("log", "Log", text("heap", "positions")), without: ["at"] },
      {
        ...mode("compare", "Compare", text("heap --compare")),
        without: ["at", "gc"],
      },
    ],
    controls: [
      COLLECTOR,
      { option: "at", label: "At step", hint: "end", isNumber: true },
      HEAP_SIZE,
    ],
  },
  {
    id: "compare",
    title: "Check my drawing",
    group: "Practice",
    about: "Your CFG is marked as you type it.",
    modes: [
      mode(
        "marks",
        "Marks",
        {
          ...text("compare"),
          isBanner: true,
          waitsFor: (program) => isUndrawn(program) && `Edit ${DRAWING} to begin.`,
        },
        { ...graph("compare"), drawsDot: isUndrawn },
      ),
      mode("drawing", "No marks", { ...graph("compare"), drawsDot: () => true }),
    ],
    controls: [FUNCTION, menu("compare", "blocks", "Blocks"), { option: "icfg", label: "ICFG" }],
  },
  {
    id: "table",
    title: "Check my table",
    group: "Practice",
    about: "Your table is marked as you fill it in.",
    modes: [
      mode(
        "marks",
        "Marks",
        {
          ...text("grade --format json"),
          isBanner: true,
          digest: (output) =>
            JSON.parse(output).submissions[0].tests[0].output.replace(/^in .*:\n/, "") ||
            "The table is right.",
          waitsFor: ({ tables }, settings) =>
            tables[questionOf(settings)] === undefined && `Edit ${TABLE} to begin.`,
        },
        graph("cfg", "operations"),
      ),
      mode("graph", "No marks", graph("cfg", "operations")),
    ],
    controls: [ANALYSIS, FUNCTION],
  },
];

export function findView(id = "cfg"): View | undefined {
  return VIEWS.find((view) => view.id === id);
}

export function analysisOf(settings: Settings): string {
  return settings.analysis ?? ANALYSIS.choices![0];
}

/** What an `answer` test says to ask for the chosen table. */
export function questionOf(settings: Settings): string {
  const chosen = settings.function === undefined ? "" : ` --function ${settings.function}`;
  return `analyze ${analysisOf(settings)}${chosen}`;
}

export function modesOf(view: View, settings: Settings): Mode[] {
  return view.modes.filter((mode) => mode.analyses?.includes(analysisOf(settings)) ?? true);
}

/** The view, the mode and the controls that the settings choose. */
export function choose(settings: Settings): { view: View; mode: Mode; controls: Control[] } {
  const view = findView(settings.view)!;
  const mode = modesOf(view, settings).find(({ id }) => id === settings.show) ?? view.modes[0];
  const commands = mode.panels.map(({ words }) => words.split(" ")[0]);
  const controls = view.controls.filter(
    ({ option }) =>
      option === ANALYSIS.option ||
      (!mode.without?.includes(option) && commands.some((command) => takes(command, option))),
  );
  return { view, mode, controls };
}
