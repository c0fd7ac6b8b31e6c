// From a panel and the settings to an `ite` command, and from a command back to settings.
import { quote, split } from "shlex";
import { takes } from "./catalog.ts";
import { DRAWING, hasStore, INPUT, type Program, STORE, TABLE } from "./program.ts";
import {
  ANALYSIS,
  analysisOf,
  choose,
  type Panel,
  questionOf,
  type Settings,
  VIEWS,
} from "./views.ts";

export interface Line {
  /** The command, its operands and its options. */
  words: string[];
  /** What keeps a run short. The page shows these only once one of them has stopped the run. */
  limits: string[];
  /** `--` and the program's own arguments, if it has any. */
  tail: string[];
}

const STEPS: Record<string, number> = { run: 100e6, step: 20_000, trace: 2000, orders: 100_000 };
const USUAL_STEPS = 5e6;
/** The folder of an assignment whose one test asks for the chosen table. */
export const TASK = "task";

export function answerComment(settings: Settings): string {
  return `// answer: ${TABLE} ${questionOf(settings)}`;
}

/** What a command finds in its folder. */
export function filesOf(program: Program, settings: Settings): Record<string, string> {
  const { name, text, input, store, drawing, tables } = program;
  const files = { [name]: text, [INPUT]: input, [DRAWING]: drawing };
  if (store.trim()) files[STORE] = store;
  if (settings.view !== "table") return files;
  // The comment comes last, because facts can name lines.
  const task = `${text}\n${answerComment(settings)}\n`;
  return { ...files, [`${TASK}/${name}`]: task, [TABLE]: tables[questionOf(settings)] ?? "" };
}

/** Splits as a shell does. */
export function wordsOf(text: string, what: string): string[] {
  try {
    return split(text);
  } catch {
    throw new Error(`A quote is not closed in ${what}.`);
  }
}

/** The graph commands take the options of a run, but run the program only when asked to. */
export function runsProgram(words: string[]): boolean {
  if (!takes(words[0], "max-steps") || words[0] === "grade") return false;
  return !words[0].endsWith("cfg") || /--(counts|path|from[ =]run)\b/.test(words.join(" "));
}

export function commandLine(panel: Panel, settings: Settings, program: Program): Line {
  const [command, ...fixed] = panel.words.split(" ");
  const words = [command];
  if (command === "analyze") words.push(analysisOf(settings));
  words.push(...(command === "grade" ? [TASK, TABLE] : [program.name]));
  if (command === "compare") words.push(DRAWING);
  words.push(...fixed);

  const { mode, controls } = choose(settings);
  for (const { option, choices, hint } of controls) {
    const value = settings[option];
    if (value === undefined || !takes(command, option)) continue;
    words.push(`--${option}`, ...(choices || hint ? [value] : []));
  }
  // Further options are meant for the command of the view, which is that of its last panel.
  if (mode.panels.at(-1)!.words.split(" ")[0] === command)
    words.push(...wordsOf(settings.options ?? "", "the options"));

  if (!runsProgram(words)) return { words, limits: [], tail: [] };
  if (program.input) words.push("--input", INPUT);
  if (hasStore(program) && takes(command, "store")) words.push("--store", STORE);
  const limits = Object.entries({
    "--max-steps": String(STEPS[command] ?? USUAL_STEPS),
    "--max-heap": "256M",
    "--max-output": "256K",
  }).filter(([option]) => !words.some((word) => word.split("=")[0] === option));
  const args = wordsOf(program.args, "the arguments");
  return { words, limits: limits.flat(), tail: args.length > 0 ? ["--", ...args] : [] };
}

export function shellText(words: string[]): string {
  return words.map(quote).join(" ");
}

/** Removes the option from the words, and gives its value, or "" for a switch. */
function take(words: string[], option: string, hasValue: boolean): string | undefined {
  const at = words.indexOf(option);
  return at < 0 ? undefined : (words.splice(at, hasValue ? 2 : 1)[1] ?? "");
}

/** The view that comes closest to a command, which is given without `ite`. */
export function suggestedBy([command, ...given]: string[]): { settings: Settings; args: string } {
  let words = given.map((word) => (word === "-O" ? "--optimise" : word));
  const args = words.includes("--") ? shellText(words.splice(words.indexOf("--")).slice(1)) : "";
  const settings: Settings = {};
  if (command === "analyze") settings[ANALYSIS.option] = words.shift();
  take(words, "--input", true);
  take(words, "--store", true);
  const format = take(words, "--format", true) ?? (take(words, "-o", true) && "svg");
  const isPicture = format ? format !== "text" : command !== "heap";
  words = words.filter((word) => !/\.(ite|ita|dot)$/.test(word));

  let best = { score: -1, view: VIEWS.find(({ id }) => id === "run")!, show: "", fixed: [""] };
  for (const view of VIEWS) {
    for (const { id, panels, without = [] } of view.modes) {
      const { words: own, display } = panels.at(-1)!;
      const [name, ...fixed] = own.replace(" --format text", "").split(" ");
      if (name !== command || !fixed.every((word) => words.includes(word))) continue;
      if (without.some((option) => words.includes(`--${option}`))) continue;
      const wantsGraph = isPicture && (command !== "orders" || words.includes("--at"));
      const score = 2 * fixed.length + Number((display === "graph") === wantsGraph);
      if (score > best.score) best = { score, view, show: id, fixed };
    }
  }
  settings.view = best.view.id;
  if (best.score < 0) return { settings, args };
  if (best.show !== best.view.modes[0].id) settings.show = best.show;
  for (const word of best.fixed) take(words, word, false);
  for (const { option, choices, hint } of choose(settings).controls)
    settings[option] ??= take(words, `--${option}`, Boolean(choices || hint));
  if (words.length > 0) settings.options = shellText(words);
  return { settings, args };
}
