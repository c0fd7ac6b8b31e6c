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
    this.shownAlone = new Set(this.panes.filter((pane) => pane.opensShown?.(this.run)));
    this.shownInComparison = new Set(this.panes.filter((pane) => pane.isShownInComparison));
    this.playhead = new Playhead([this.run]);
    this.quiz = new Quiz();
    this.isComparing = false;
    /** @type {number | undefined} */ this.difference = undefined;
    this.playDelay = PLAY_DELAY.usual;
    this.playTimer = 0;
    this.addressTimer = 0;
    this.publishedView = "";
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
    this.draw();
  }

  /** @param {1 | -1} direction */
  advance(direction) {
    if (direction > 0 && this.quiz.isHiding) {
      this.quiz.reveal();
      this.draw();
    } else if (!this.stages[0].views.some((view) => view.advance?.(direction))) {
      this.go(() => this.playhead.move(direction));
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
    this.playhead.runs = this.shownStages.map((stage) => stage.run);
    this.playhead.goToStep(this.playhead.step, this.playhead.part);
    this.arrange();
  }

  /** @param {Pane} pane */
  togglePane(pane) {
    if (!this.shownPanes.delete(pane)) this.shownPanes.add(pane);
    this.arrange();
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

  draw() {
    const { playhead, quiz } = this;
    for (const stage of this.shownStages) {
      if (this.isComparing)
        stage.showBanner(playhead.step, this.difference, () => this.goToDifference());
      stage.show(playhead.stopIn(stage.run), quiz, stage.run === this.run);
    }
    Object.assign(byId("timeline").lastElementChild ?? {}, {
      max: playhead.endStep,
      value: playhead.step,
    });
    Object.assign(byId("step"), { value: playhead.isAtEnd ? "end" : playhead.step });
    byId("predict").ariaPressed = String(quiz.isOn);
    document.body.classList.toggle("predicting", quiz.isHiding);
    for (const id of ["start", "back"]) byId(id).ariaDisabled = String(playhead.isAtStart);
    for (const id of ["forward", "over", "out", "end"])
      byId(id).ariaDisabled = String(playhead.isAtEnd);
    this.addressTimer ||= setTimeout(() => this.publishView(), ADDRESS_DELAY);
  }

  /** A page that a frame holds as text has no URL of its own to change. */
  publishView() {
    const view = this.fragment();
    this.addressTimer = 0;
    if (location.protocol !== "about:") history.replaceState(null, "", `#${view}`);
    if (parent !== window && view !== this.publishedView)
      parent.postMessage({ iteView: view }, "*");
    this.publishedView = view;
  }

  /** `#step=12&compare&predict&panes=source,tree`, without what is as the page opens. */
  fragment() {
    const shown = this.panes.filter((pane) => this.shownPanes.has(pane));
    const isUsual = this.panes.every(
      (pane) =>
        shown.includes(pane) ===
        Boolean(this.isComparing ? pane.isShownInComparison : pane.opensShown?.(this.run)),
    );
    const parts = [
      `step=${this.playhead}`,
      this.isComparing && "compare",
      this.quiz.isOn && "predict",
    ];
    return [...parts, !isUsual && `panes=${shown.map((pane) => pane.id).join(",")}`]
      .filter(Boolean)
      .join("&");
  }

  /** @param {string} fragment */
  followFragment(fragment) {
    const settings = new URLSearchParams(fragment.replace(/^#/, ""));
    this.quiz.isOn = settings.has("predict") && this.run.source !== null;
    this.setComparing(settings.has("compare"));
    const ids = settings.get("panes")?.split(",");
    if (ids) {
      this.shownPanes.clear();
      for (const pane of this.panes) if (ids.includes(pane.id)) this.shownPanes.add(pane);
      this.arrange();
    }
    this.go(() => this.playhead.parse(settings.get("step") ?? "") || this.playhead.goToStep(1, 0));
  }
}
