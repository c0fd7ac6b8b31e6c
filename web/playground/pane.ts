// One panel on the screen: what its command printed, its messages, and the command itself.
import type { Text } from "@codemirror/state";
import { answerComment, commandLine, type Line, runsProgram, shellText, TASK } from "./command.ts";
import { type Display, DISPLAYS, type Memory } from "./displays.ts";
import { button, copyButton, download, make } from "./dom.ts";
import type { Request, Result } from "./engine.ts";
import { findLinks, type Link, linksAt, type Span } from "./places.ts";
import { DRAWING, type Program, STORE } from "./program.ts";
import { pngFile, svgFile } from "./svg.ts";
import type { Panel, Settings } from "./views.ts";

/** One update of the screen, for one state of the program. */
export interface Job {
  program: Program;
  settings: Settings;
  doc: Text;

  /** A request that this job or the one before has made is not run again. */
  ask(request: Request): Promise<Result>;
}

export function checkProgram({ ask, program }: Job): Promise<Result> {
  return ask({ args: ["check", program.name, "--diagnostics", "json"] });
}

export interface Owner extends Memory {
  /** The user points at a part that stands for this span, or at none. */
  pointed(span: Span | undefined, pane: Pane): void;
  runApart(args: string[]): Promise<Result>;
  saveStore(contents: string): void;
  complain(error: Error): void;
}

const FORMATS = { graph: "svg", page: "html", passes: "html", text: undefined, rounds: undefined };
const LARGEST = { graph: 2e6, passes: 5e6, page: Infinity, text: Infinity, rounds: Infinity };
const TOO_LARGE = "This is too large to show. Choose one function, or download it.";
const HAS_ERRORS = "This view waits until the program has no errors.";
const LIMIT = 4;

export class Pane {
  readonly element: HTMLElement;
  private readonly display: Display;
  private readonly message = make("pre", { className: "message", tabIndex: 0, hidden: true });
  private readonly command = make("code");
  /** A run follows every key, so what it would save is kept only when the user says so. */
  private readonly saver = button("Save the store and run again", "", () => {});
  private links: Link[] = [];
  private lit: Link[] = [];
  private line: Line = { words: [], limits: [], tail: [] };
  private output = "";
  private name = "";
  /** The student's dot, if that is what the pane shows. */
  private drawing?: string;

  constructor(
    private readonly panel: Panel,
    private readonly owner: Owner,
  ) {
    this.display = DISPLAYS[panel.display](panel, owner);
    const tools = make("div", { className: "tools" }, ...(this.display.buttons ?? []), this.saver);
    Object.assign(this.saver, { className: "primary saver", hidden: true });
    const files = make("div", { className: "files" }, ...this.downloadButtons());
    const copy = copyButton(() => this.command.textContent ?? "");
    this.element = make(
      "section",
      { className: `pane shows-${panel.display}${panel.isBanner ? " banner" : ""}` },
      ...(panel.title ? [make("h2", {}, panel.title)] : []),
      make("div", { className: "body" }, this.display.element, tools),
      this.message,
      make("footer", {}, make("div", { className: "command" }, this.command, copy), files),
    );
    this.listen(this.display.element);
  }

  runsProgram({ settings, program }: Job): boolean {
    return runsProgram(commandLine(this.panel, settings, program).words);
  }

  async update(job: Job): Promise<void> {
    const { program, settings } = job;
    const line = commandLine(this.panel, settings, program);
    const format = FORMATS[this.panel.display];
    const isDot = this.panel.drawsDot?.(program);
    const request = this.panel.waitsFor?.(program, settings);
    if (request) {
      this.element.classList.add("stale");
      delete this.element.dataset.status;
      return this.say(request, "note");
    }
    const result = await job.ask(
      isDot ? { dot: program.drawing } : { args: argumentsOf(line, format) },
    );

    const isAnother = shellText(line.words) !== shellText(this.line.words);
    this.line = line;
    this.drawing = isDot ? program.drawing : undefined;
    this.name = isDot ? "drawing" : line.words[0];
    const limits = result.status === LIMIT ? line.limits : [];
    const target = format ? ["-o", `${this.name}.${format}`] : [];
    this.command.textContent = isDot
      ? `dot -Tsvg ${DRAWING} -o drawing.svg`
      : shellText(["ite", ...line.words, ...limits, ...target, ...line.tail]);
    if (line.words[0] === "grade")
      this.command.append(` # ${TASK}/${program.name} ends in ${answerComment(settings)}`);
    const saved = result.files[STORE];
    this.saver.hidden = !saved;
    this.saver.onclick = () => this.owner.saveStore(new TextDecoder().decode(saved));
    this.element.dataset.status = String(result.status);

    // While the program is half typed, the last good picture stays, and is dimmed.
    const hasFailed = !result.stdout && result.status !== 0;
    const hasErrors = hasFailed && !isDot && (await checkProgram(job)).status !== 0;
    const isStale = hasErrors || (hasFailed && (!!format || !!this.panel.isBanner));
    const isTooLarge = result.stdout.length > LARGEST[this.panel.display];
    this.element.classList.toggle("stale", isStale || isTooLarge);
    if (isTooLarge) this.say(TOO_LARGE, "note");
    else if (hasErrors) this.say(HAS_ERRORS, "note");
    else if (!result.stdout && !result.stderr) this.say("It printed nothing.", "note");
    else this.say(result.stderr, result.status === 0 ? "plain" : "failure");
    if (!isStale) this.output = result.stdout;
    if (isStale || isTooLarge) return;
    this.display.show(this.panel.digest?.(result.stdout) ?? result.stdout, isAnother);
    await this.link(job);
  }

  fail(reason: string): void {
    this.element.classList.add("stale");
    this.say(reason, "failure");
  }

  /** After an edit the spans and the store to save are wrong, until the next update. */
  unlink(): void {
    this.light(undefined);
    this.links = [];
    this.saver.hidden = true;
  }

  /** Gives the span of what it lit. */
  light(span: Span | undefined, mayScroll = false): Span | undefined {
    for (const { element } of this.lit) element.classList.remove("lit");
    this.lit = span ? linksAt(this.links, span) : [];
    for (const { element } of this.lit) element.classList.add("lit");
    this.display.light?.(this.lit.map((link) => link.element));
    if (mayScroll && this.lit.length > 0) this.display.reveal?.(this.lit[0].element);
    return this.lit[0];
  }

  private say(text: string, kind: "plain" | "failure" | "note"): void {
    this.message.textContent = text.slice(0, 20_000).trimEnd();
    this.message.hidden = text === "";
    this.message.className = `message ${kind}`;
  }

  private async link({ ask, doc, program }: Job): Promise<void> {
    // These options change which operations there are, and so how the picture counts them.
    const words = this.line.words.flatMap(
      (word) => word.match(/^(--[\w-]+)=(.*)/)?.slice(1) ?? word,
    );
    const withValue = (option: string) =>
      words.flatMap((word, i) => (word === option ? [word, words[i + 1]] : []));
    const json = async (wanted: string) => {
      const command = wanted === "cfg" && words[0] === "opt" ? "opt" : wanted;
      const form = [
        ...words.filter((word) => /^--(ssa|each)$/.test(word)),
        ...withValue("--passes"),
        ...withValue("--blocks"),
      ];
      const args = [command, program.name, "--format", "json", ...withValue("--order")];
      const { status, stdout } = await ask({ args: wanted === "cfg" ? [...args, ...form] : args });
      return status === 0 ? JSON.parse(stdout) : undefined;
    };
    this.links = await findLinks(this.panel, doc, { root: this.display.element, json });
    for (const { element } of this.links) element.classList.add("linked");
  }

  private listen(element: HTMLElement): void {
    element.addEventListener("pointerover", ({ target }) => {
      const part = (target as Element).closest(".linked");
      this.owner.pointed(
        this.links.find((link) => link.element === part),
        this,
      );
    });
    element.addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType === "mouse") this.owner.pointed(undefined, this);
    });
    // Without a mouse, N and P point at the next and the previous part.
    let chosen = -1;
    element.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (ctrlKey || metaKey || !["n", "p"].includes(key) || this.links.length === 0) return;
      chosen = Math.max(0, Math.min(chosen + (key === "n" ? 1 : -1), this.links.length - 1));
      this.owner.pointed(this.links[chosen], this);
      this.display.reveal?.(this.links[chosen].element);
    });
  }

  private downloadButtons(): HTMLElement[] {
    const offer = (label: string, extension: string, contents: () => Promise<Blob | string>) =>
      button(label, `Download as ${label}`, () => {
        if (!this.output) return;
        contents().then((file) => download(`${this.name}.${extension}`, file), this.owner.complain);
      });
    if (FORMATS[this.panel.display] === "html")
      return [offer("HTML", "html", async () => this.output)];
    if (this.panel.display !== "graph") return [offer("text", "txt", async () => this.output)];
    const written = async (format: string) => {
      const { stdout, stderr } = await this.owner.runApart(argumentsOf(this.line, format));
      if (!stdout) throw new Error(stderr);
      return stdout;
    };
    return [
      offer("dot", "dot", async () => this.drawing ?? written("dot")),
      offer("SVG", "svg", async () => svgFile(this.output)),
      offer("PNG", "png", () => pngFile(this.output)),
      ...(this.panel.drawsDot ? [] : [offer("TikZ", "tex", () => written("tikz"))]),
    ];
  }
}

function argumentsOf({ words, limits, tail }: Line, format?: string): string[] {
  return [...words, ...limits, ...(format ? ["--format", format] : []), ...tail];
}
