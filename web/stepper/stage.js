// A stage shows one run: its panes in three areas, and its caption. Comparing shows two stages.
"use strict";

/** @typedef {Pick<PaneContext, "goToNext" | "guess">} StageControls */

class Stage {
  /** @param {Run} run @param {StageControls} controls */
  constructor(run, controls) {
    this.run = run;
    this.controls = controls;
    /** @type {Map<Pane, {element: HTMLElement, view: PaneView}>} */ this.made = new Map();
    /** @type {PaneView[]} */ this.views = [];
    this.areas = {
      main: make("div", "main"),
      side: make("div", "side"),
      bottom: make("div", "bottom"),
    };
    this.banner = make("div", "banner");
    this.caption = make("div", "caption");
    this.caption.ariaLive = "polite";
    const panes = make("div", "areas", ...Object.values(this.areas));
    this.element = make("div", "stage", this.banner, panes, this.caption);
  }

  /** @param {Pane} pane */
  makePane(pane) {
    const heading = make("h2", "", pane.title);
    const body = make("div", "body");
    body.tabIndex = 0;
    const element = make("section", `pane ${pane.id}`, heading, body);
    element.ariaLabel = pane.title;
    const made = { element, view: pane.create({ run: this.run, body, heading, ...this.controls }) };
    this.made.set(pane, made);
    return made;
  }

  /** @param {Pane[]} panes */
  arrange(panes) {
    for (const area of Object.values(this.areas)) area.replaceChildren();
    this.views = panes.map((pane) => {
      const { element, view } = this.made.get(pane) ?? this.makePane(pane);
      this.areas[pane.area].append(element);
      return view;
    });
  }

  /** @param {number} stop @param {Quiz} quiz @param {boolean} isAsked Only the first stage is. */
  show(stop, quiz, isAsked) {
    const { run } = this;
    const extra = quiz.isOn && isAsked ? describeScore(quiz) : describeResult(run, stop);
    const question =
      isAsked && quiz.isHiding ? describeQuestion(run, stop, quiz, this.controls.guess) : [];
    this.caption.replaceChildren(
      ...(quiz.isHiding ? question : [...describeStop(run, stop), ...extra]),
    );
    for (const view of this.views) view.show(stop, quiz.isHiding);
  }

  /** @param {number} step @param {number | undefined} difference @param {() => void} goThere */
  showBanner(step, difference, goThere) {
    const words = difference
      ? `First difference: step ${withCommas(difference)}`
      : "No recorded step differs";
    const button = make("button", "difference", words);
    button.title = "Go to the first difference (D)";
    button.disabled = !difference;
    button.addEventListener("click", goThere);
    this.element.classList.toggle("differs", step === difference);
    this.banner.replaceChildren(make("strong", "", this.run.data.order ?? ""), button);
  }
}
