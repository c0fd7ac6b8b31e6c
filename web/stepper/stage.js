// A stage shows one run: its panes in three areas, and its caption. Comparing shows two stages.
"use strict";

/** @typedef {Pick<PaneContext, "goToNext" | "guess"> & {flip: (id: string) => void}} StageControls */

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

  /** @param {PaneSwitch} paneSwitch */
  makeSwitch({ id, label, key, help }) {
    const button = make("button", "", label);
    Object.assign(button.dataset, { key, switch: id });
    button.title = `${help} (${key.toUpperCase()})`;
    button.addEventListener("click", () => this.controls.flip(id));
    return button;
  }

  /** @param {Pane} pane */
  makePane(pane) {
    const heading = make("h2", "", pane.title);
    const switches = (pane.switches ?? []).filter((one) => one.isAvailable?.(this.run) ?? true);
    if (switches.length > 0)
      heading.append(make("nav", "", ...switches.map((one) => this.makeSwitch(one))));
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

  /** What the collector does on the way to a tick comes before the tick itself. @param {number} stop */
  pausesAfter(stop) {
    const pauses = this.views.flatMap((view) => view.pausesAfter?.(stop) ?? []);
    return pauses.sort((a, b) => a.tick - b.tick || Number(!a.moment) - Number(!b.moment));
  }

  /** @param {number} stop */
  skips(stop) {
    return this.views.some((view) => view.skips?.(stop));
  }

  /** @param {Now} now @param {Quiz} quiz @param {boolean} isAsked Only the first stage is. */
  show(now, quiz, isAsked) {
    const { run } = this;
    const { stop } = now;
    for (const button of this.element.querySelectorAll("[data-switch]"))
      button.ariaPressed = String(now.switches.has(button.getAttribute("data-switch") ?? ""));
    const extra = quiz.isOn && isAsked ? describeScore(quiz) : describeResult(run, stop);
    const question =
      isAsked && quiz.isHiding ? describeQuestion(run, stop, quiz, this.controls.guess) : [];
    this.caption.replaceChildren(
      ...(quiz.isHiding ? question : [...describeStop(run, stop), ...extra]),
    );
    for (const view of this.views) view.show(now);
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
