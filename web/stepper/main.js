// Starts the page: reads the data, and connects the buttons to the stepper.
"use strict";

/** @param {Stepper} stepper */
function addPaneSwitches(stepper) {
  for (const pane of stepper.panes) {
    const key = String(PANES.indexOf(pane) + 1);
    const button = make("button", "", make("kbd", "", key), pane.title);
    button.id = `show-${pane.id}`;
    button.dataset.key = key;
    button.addEventListener("click", () => stepper.togglePane(pane));
    byId("pane-switches").append(button);
  }
}

/** @param {Stepper} stepper @param {boolean} isDark */
function setTheme(stepper, isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  stepper.drawTimeline();
}

/** @param {Stepper} stepper @returns {Record<string, () => void>} by the id of the button */
function buttonActions(stepper) {
  const { playhead, quiz } = stepper;
  return {
    forward: () => stepper.advance(1),
    back: () => stepper.advance(-1),
    over: () => stepper.go(() => playhead.moveOut(0)),
    out: () => stepper.go(() => playhead.moveOut(1)),
    start: () => stepper.go(() => playhead.goToStep(1, 0)),
    end: () => stepper.go(() => playhead.goToStep(Infinity)),
    play: () => stepper.setPlaying(!stepper.playTimer && !playhead.isAtEnd),
    predict: () => stepper.go(() => (quiz.isOn = !quiz.isOn && stepper.run.source !== null)),
    compare: () => stepper.go(() => stepper.setComparing(!stepper.isComparing)),
    theme: () => setTheme(stepper, document.documentElement.dataset.theme !== "dark"),
    help: () => /** @type {HTMLDialogElement} */ (byId("keys")).showModal(),
    close: () => /** @type {HTMLDialogElement} */ (byId("keys")).close(),
  };
}

/** @param {Stepper} stepper */
function listenToInputs(stepper) {
  const slider = /** @type {HTMLInputElement} */ (byId("timeline").lastElementChild);
  slider.addEventListener("input", () =>
    stepper.go(() => stepper.playhead.goToStep(slider.valueAsNumber)),
  );
  const field = /** @type {HTMLInputElement} */ (byId("step"));
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    stepper.go(() => event.key === "Enter" && stepper.playhead.parse(field.value));
    field.blur();
  });
}

function startPage() {
  /** @type {PageData} */
  const data = JSON.parse(byId("data").textContent);
  const stepper = new Stepper(data);
  document.title = `${data.title} · Ite`;
  byId("title").textContent = data.title;
  if (data.runs[0].order && data.runs[0].order !== "left to right")
    byId("title").append(make("small", "", data.runs[0].order));
  byId("compare").hidden = data.runs.length < 2;
  byId("predict").hidden = data.source === null;

  addPaneSwitches(stepper);
  for (const [id, action] of Object.entries(buttonActions(stepper)))
    byId(id).addEventListener("click", action);
  listenToInputs(stepper);
  listenToKeys(stepper);

  const darkness = matchMedia("(prefers-color-scheme: dark)");
  darkness.addEventListener("change", () => setTheme(stepper, darkness.matches));
  setTheme(stepper, darkness.matches);
  // By now the page may have written its old view over the new one, so `location` will not do.
  addEventListener("hashchange", ({ newURL }) => stepper.setView(new URL(newURL).hash));
  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    if (typeof data?.iteTheme === "string") setTheme(stepper, data.iteTheme === "dark");
    if (typeof data?.iteView === "string") stepper.setView(data.iteView);
  });
  addEventListener("resize", () => {
    stepper.drawTimeline();
    stepper.draw();
  });
  stepper.setView(location.hash);
}

startPage();
