// Keeps the messages and the panes in step with the program. Each change starts a new job and
// abandons the one before, so what is on the screen always belongs to the latest text.
import type { Diagnostic } from "@codemirror/lint";
import { filesOf, TASK } from "./command.ts";
import type { Memory } from "./displays.ts";
import { button, byId, make } from "./dom.ts";
import type { Editor } from "./editor.ts";
import { Engine, type Result } from "./engine.ts";
import { checkProgram, type Job, type Owner, Pane } from "./pane.ts";
import { type Cfg, type Range, type Span, spanOf } from "./places.ts";
import { type Program, TABLE } from "./program.ts";
import { showToolbar } from "./toolbar.ts";
import { choose, type Mode, questionOf, type Settings } from "./views.ts";

export interface Page extends Memory {
  program(): Program;
  /** The question of "Check my table" is known, and this is its blank sheet. */
  asked(question: string, sheet: string): void;
  saveStore(contents: string): void;
  complain(error: Error): void;
}

/** As `--diagnostics json` writes it. */
interface Message {
  severity: "error" | "warning";
  range?: Range;
  message: string;
  help?: string;
}

const MOST_SECONDS = 30;
const MOST_PROBLEMS = 50;
const SUPERSEDED = new Error("A later job has taken over.");

export class Results {
  private readonly engine = new Engine();
  private readonly owner: Owner;
  private running = new AbortController();
  private mode?: Mode;
  private panes: Pane[] = [];
  private functions: string[] = [];
  private answers = new Map<string, Result>();

  constructor(
    private readonly editor: Editor,
    private readonly page: Page,
  ) {
    this.owner = {
      ...page,
      pointed: (span, source) => {
        for (const pane of this.panes) pane.light(span, pane !== source);
        editor.light(span);
        if (span) editor.reveal(span);
      },
      runApart: (args) => this.runApart(args),
    };
    byId("stop").onclick = () => this.running.abort(new Error("Stopped."));
    byId("again").onclick = () => this.update();
  }

  /** Lights what the character at this offset of the source has become. */
  pointAt(offset: number | undefined): void {
    const span = offset === undefined ? undefined : { from: offset, to: offset + 1 };
    const lit = this.panes.flatMap((pane) => pane.light(span, true) ?? []);
    const length = ({ from, to }: Span) => to - from;
    this.editor.light(lit.sort((a, b) => length(a) - length(b))[0]);
  }

  /** What another program left must not stay, even dimmed. */
  clear(): void {
    this.mode = undefined;
    this.functions = [];
  }

  async update(): Promise<void> {
    this.running.abort(SUPERSEDED);
    const running = (this.running = new AbortController());
    const tooLong = new Error(`Stopped after ${MOST_SECONDS} seconds.`);
    const timer = setTimeout(() => running.abort(tooLong), 1000 * MOST_SECONDS);
    const earlier = this.answers;
    const answers = (this.answers = new Map());
    const job: Job = {
      program: this.page.program(),
      settings: this.page.settings(),
      doc: this.editor.doc,
      ask: async (request) => {
        running.signal.throwIfAborted();
        const whole = { ...request, files: filesOf(job.program, job.settings) };
        const key = JSON.stringify(whole);
        const answer =
          answers.get(key) ?? earlier.get(key) ?? (await this.engine.ask(whole, running.signal));
        running.signal.throwIfAborted();
        answers.set(key, answer);
        return answer;
      },
    };
    this.arrange(job.settings);
    this.setState("busy");
    try {
      // A graph comes sooner if the messages wait. They must not wait for a run, which may be long,
      // and a chosen function must be known to exist.
      const mayRun = this.panes.some((pane) => pane.runsProgram(job));
      if (mayRun || job.settings.function !== undefined) await this.check(job);
      if (job.settings.view === "table") await this.askForTable(job);
      for (const pane of this.panes) await pane.update(job);
      await this.check(job);
      this.setState("done");
    } catch (error) {
      if (error === SUPERSEDED) return;
      for (const pane of this.panes) pane.fail((error as Error).message);
      this.setState("stopped");
    } finally {
      clearTimeout(timer);
    }
  }

  private setState(state: "busy" | "done" | "stopped"): void {
    byId("results").dataset.state = state;
    byId("panes").setAttribute("aria-busy", String(state === "busy"));
  }

  /** Runs a command that is no part of an update. */
  runApart(args: string[]): Promise<Result> {
    const files = filesOf(this.page.program(), this.page.settings());
    return this.engine.ask({ args, files }, AbortSignal.timeout(1000 * MOST_SECONDS));
  }

  private async askForTable({ ask, settings }: Job): Promise<void> {
    const { files } = await ask({ args: ["grade", TASK, "--sheets", "sheets"] });
    this.page.asked(questionOf(settings), new TextDecoder().decode(files[`sheets/${TABLE}`]));
  }

  private arrange(settings: Settings): void {
    const { view, mode } = choose(settings);
    showToolbar(settings, this.functions, this.page.change);
    for (const pane of this.panes) pane.unlink();
    if (mode === this.mode) return;
    this.mode = mode;
    this.panes = mode.panels.map((panel) => new Pane(panel, this.owner));
    byId("panes").replaceChildren(...this.panes.map((pane) => pane.element));
    document.body.dataset.view = view.id;
    document.body.classList.toggle("practice", view.group === "Practice");
    const needsRoom = mode.panels.length > 1 || /page|passes/.test(mode.panels[0].display);
    document.body.classList.toggle("wide", needsRoom);
  }

  /** Shows the errors and warnings, and offers the program's functions in the menu. */
  private async check(job: Job): Promise<void> {
    const { name } = job.program;
    const checked = await checkProgram(job);
    const lines = checked.stderr.split("\n").filter((line) => line.startsWith("{"));
    const messages = lines.slice(0, MOST_PROBLEMS).map((line): Message => JSON.parse(line));
    this.showProblems(job, messages);
    if (checked.status !== 0) return;

    const { status, stdout } = await job.ask({ args: ["cfg", name, "--format", "json"] });
    this.functions = status === 0 ? (JSON.parse(stdout) as Cfg).functions.map((f) => f.name) : [];
    const chosen = job.settings.function;
    // The chosen function may have been renamed or deleted.
    if (chosen !== undefined && status === 0 && !this.functions.includes(chosen)) {
      this.page.remember({ function: undefined });
      job.settings = this.page.settings();
    }
    showToolbar(job.settings, this.functions, this.page.change);
  }

  private showProblems({ doc }: Job, messages: Message[]): void {
    const problems = messages.map(({ severity, range, message, help }): Diagnostic => {
      const span = spanOf(doc, range ?? [1, 1, 1, 1]);
      return { ...span, severity, message: help ? `${message}\n${help}` : message };
    });
    this.editor.showProblems(problems);
    const entries = problems.map((problem, index) => {
      const { severity, message, help } = messages[index];
      const entry = button(`Line ${doc.lineAt(problem.from).number}`, "", () => {
        if (this.editor.doc === doc) this.editor.goTo(problem);
      });
      const hint = help ? [make("span", { className: "faint" }, help)] : [];
      return make("li", { className: severity }, entry, make("span", {}, message, ...hint));
    });
    byId("problems").replaceChildren(...entries);
  }
}
