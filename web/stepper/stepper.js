// The state of the page: the position, the panes that are shown, and the modes. Every change ends
// in draw(), which shows it and writes it into the URL.
"use strict";

/**
 * @typedef {object} PageData
 * @property {string} title
 * @property {string | null} source
 * @property {string[]} keywords
 * @property {RunData[]} runs
 * @property {string[]} texts
 */

// In milliseconds. Browsers refuse a URL that changes many times a second.
const PLAY_DELAY = { usual: 800, shortest: 25, longest: 3200 };
const ADDRESS_DELAY = 150;

class Stepper {
  /** @param {PageData} data */
  constructor(data) {
    this.data = data;
    const source = data.source === null ? null : new SourceText(data.source, data.keywords);
    this.stages = [this.makeStage(new Run(data.runs[0], data.texts, source))];
    this.run = this.stages[0].run;
    this.panes = PANES.filter((pane) => pane.isAvailable?.(this.run) ?? true);
    // Each of the two layouts remembers its own panes.
    this.shownAlone = new Set(this.usualPanes(false));
    this.shownInComparison = new Set(this.usualPanes(true));
    /** @type {Set<string>} */ this.switches = new Set();
    this.playhead = new Playhead(this.stages.slice());
    this.quiz = new Quiz();
    this.isComparing = false;
    /** @type {number | undefined} */ this.difference = undefined;
    this.playDelay = PLAY_DELAY.usual;
    this.playTimer = 0;
    this.addressTimer = 0;
    this.publishedView = "";
  }

  /** @param {boolean} isComparing */
  usualPanes(isComparing) {
    return this.panes.filter((pane) =>
      isComparing ? pane.isShownInComparison : pane.opensShown?.(this.run),
    );
  }

  get shownPanes() {
    return this.isComparing ? this.shownInComparison : this.shownAlone;
  }

  get shownStages() {
    return this.stages.slice(0, this.isComparing ? 2 : 1);
  }

  /** @param {Run} run @returns {Stage} */
  makeStage(run) {
    return new Stage(run, {
      goToNext: (test) => this.goToNext(run, test),
      flip: (id) => {
        if (!this.switches.delete(id)) this.switches.add(id);
        this.draw();
      },
      guess: (isRight) => {
        if (!this.quiz.isHiding || run !== this.run) return false;
        this.quiz.answer(isRight);
        this.draw();
        return true;
      },
    });
  }

  /** Makes a move that was asked for, which ends playing. @param {() => void} move */
  go(move) {
    this.setPlaying(false);
    move();
    this.quiz.ask(this.run.point(this.playhead.stopIn(this.run)));
    if (this.playhead.pause > 0) this.quiz.reveal();
    this.draw();
  }

  /** @param {1 | -1} direction */
  advance(direction) {
    if (direction > 0 && this.quiz.isHiding) {
      this.quiz.reveal();
      this.draw();
    } else {
      // Every stop makes a question, so Predict skips none.
      this.go(() => this.playhead[this.quiz.isOn ? "move" : "advance"](direction));
    }
  }

  /** @param {Run} run @param {StopTest} test */
  goToNext(run, test) {
    const later = run.findAfter(this.playhead.stopIn(run), test);
    const stop = later > this.playhead.stopIn(run) && test(later) ? later : run.findAfter(-1, test);
    if (test(stop)) this.go(() => this.playhead.goToStop(run, stop));
    return test(stop);
  }

  goToDifference() {
    this.setComparing(true);
    this.go(() => this.difference && this.playhead.goToStep(this.difference));
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    clearTimeout(this.playTimer);
    const tick = () => {
      this.advance(1);
      this.setPlaying(!this.playhead.isAtEnd);
    };
    this.playTimer = isPlaying ? setTimeout(tick, this.playDelay) : 0;
    byId("play").ariaPressed = String(isPlaying);
    byId("play").textContent = isPlaying ? "Pause" : "Play";
  }

  /** @param {number} factor */
  changeSpeed(factor) {
    this.playDelay = Math.max(
      PLAY_DELAY.shortest,
      Math.min(this.playDelay / factor, PLAY_DELAY.longest),
    );
  }

  /** The second run is unpacked only when someone wants it. @param {boolean} isComparing */
  setComparing(isComparing) {
    const { runs, texts } = this.data;
    this.isComparing = isComparing && runs.length > 1;
    if (this.isComparing && this.stages.length === 1) {
      this.stages.push(this.makeStage(new Run(runs[1], texts, this.run.source)));
      this.difference = firstDifference(this.run, this.stages[1].run);
    }
    this.playhead.stages = this.shownStages;
    this.arrange();
    this.playhead.goToStep(this.playhead.step, this.playhead.part);
  }

  /** @param {Pane} pane */
  togglePane(pane) {
    const { playhead } = this;
    const pausesBefore = playhead.lastPause;
    if (!this.shownPanes.delete(pane)) this.shownPanes.add(pane);
    this.arrange();
    if (playhead.lastPause !== pausesBefore) playhead.pause = 0;
    this.draw();
  }

  arrange() {
    const shown = this.panes.filter((pane) => this.shownPanes.has(pane));
    document.body.classList.toggle("comparing", this.isComparing);
    byId("stages").replaceChildren(...this.shownStages.map((stage) => stage.element));
    for (const stage of this.shownStages) stage.arrange(shown);
    for (const pane of this.panes)
      byId(`show-${pane.id}`).ariaPressed = String(shown.includes(pane));
    byId("compare").ariaPressed = String(this.isComparing);
    this.drawTimeline();
  }

  drawTimeline() {
    const { endStep } = this.playhead;
    const isCut = this.playhead.runs.some((run) => run.ending === "cut");
    byId("total").textContent = `of ${isCut ? "the first " : ""}${withCommas(endStep - 1)}`;
    byId("step").style.width = `${String(endStep).length + 2}ch`;
    const canvas = /** @type {HTMLCanvasElement} */ (byId("timeline").firstElementChild);
    drawTimeline(canvas, this.run, endStep, this.isComparing ? this.difference : undefined);
  }

  /** @param {Stage} stage @returns {Now} */
  nowIn(stage) {
    const { playhead, switches } = this;
    const stop = playhead.stopIn(stage.run);
    const pause = playhead.pausesIn(stage).slice(0, playhead.pause).at(-1);
    const tick = pause?.tick ?? stage.run.tickOf(stop);
    const tickBefore = stage.run.tickOf(pause ? stop : Math.max(0, stop - 1));
    return { stop, tick, tickBefore, pause, isHidden: this.quiz.isHiding, switches };
  }

  draw() {
    const { playhead, quiz } = this;
    document.body.classList.toggle("predicting", quiz.isOn);
    document.body.classList.toggle("asking", quiz.isHiding);
    for (const stage of this.shownStages) {
      if (this.isComparing)
        stage.showBanner(playhead.step, this.difference, () => this.goToDifference());
      stage.show(this.nowIn(stage), quiz, stage.run === this.run);
    }
    Object.assign(byId("timeline").lastElementChild ?? {}, {
      max: playhead.endStep,
      value: playhead.step,
    });
    Object.assign(byId("step"), { value: playhead.isAtEnd ? "end" : playhead.step });
    byId("predict").ariaPressed = String(quiz.isOn);
    for (const id of ["start", "back"]) byId(id).ariaDisabled = String(playhead.isAtStart);
    for (const id of ["forward", "over", "out", "end"])
      byId(id).ariaDisabled = String(playhead.isAtEnd);
    this.addressTimer ||= setTimeout(() => this.publishView(), ADDRESS_DELAY);
  }

  /** A page that a frame holds as text has no URL of its own to change. */
  publishView() {
    const view = this.view();
    this.addressTimer = 0;
    if (location.protocol !== "about:") history.replaceState(null, "", `#${view}`);
    if (parent !== window && view !== this.publishedView)
      parent.postMessage({ iteView: view }, "*");
    this.publishedView = view;
  }

  /** `step=12&at=3&compare&predict&icfg&panes=source,tree`, without what is as the page opens. */
  view() {
    const { playhead, quiz } = this;
    const ids = (/** @type {Pane[]} */ panes) => panes.map((pane) => pane.id).join(",");
    const shown = ids(this.panes.filter((pane) => this.shownPanes.has(pane)));
    const parts = [
      `step=${playhead}`,
      playhead.pause > 0 && `at=${playhead.pause}`,
      this.isComparing && "compare",
      quiz.isOn && (quiz.isHiding ? "predict" : "predict=shown"),
      ...[...this.switches].sort(),
      shown !== ids(this.usualPanes(this.isComparing)) && `panes=${shown}`,
    ];
    return parts.filter(Boolean).join("&");
  }

  /** Whatever the view leaves out is as the page opens. @param {string} view */
  setView(view) {
    const settings = new URLSearchParams(view.replace(/^#/, ""));
    const switches = this.panes.flatMap((pane) => pane.switches ?? []).map(({ id }) => id);
    this.switches = new Set(switches.filter((id) => settings.has(id)));
    this.quiz.isOn = settings.has("predict") && this.run.source !== null;
    this.setComparing(settings.has("compare"));

    const names = settings.get("panes")?.toLowerCase().split(",");
    const isNamed = (/** @type {Pane} */ pane) =>
      names?.includes(pane.id) || names?.includes(pane.title.toLowerCase());
    this.shownPanes.clear();
    for (const pane of names ? this.panes.filter(isNamed) : this.usualPanes(this.isComparing))
      this.shownPanes.add(pane);
    this.arrange();

    const pause = parseInt(settings.get("at") ?? "") || 0;
    this.go(
      () => this.playhead.parse(settings.get("step") ?? "", pause) || this.playhead.goToStep(1, 0),
    );
    if (settings.get("predict") === "shown" && this.quiz.isHiding) this.advance(1);
  }
}
