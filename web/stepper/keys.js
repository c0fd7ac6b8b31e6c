// The keyboard. Most keys press a button, so that both ways of doing a thing stay the same.
"use strict";

/** @type {Record<string, string>} */
const BUTTON_KEYS = {
  ArrowRight: "forward",
  PageDown: "forward",
  ArrowLeft: "back",
  PageUp: "back",
  Home: "start",
  End: "end",
  " ": "play",
  o: "over",
  u: "out",
  p: "predict",
  c: "compare",
  t: "theme",
  "?": "help",
};

/** Up and Down go round the answers of a question. @param {1 | -1} direction */
function focusChoice(direction) {
  const choices = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".choice")]);
  const index = choices.findIndex((choice) => choice === document.activeElement);
  choices.at((index < 0 ? Math.min(0, direction) : index + direction) % choices.length)?.focus();
  return choices.length > 0;
}

/** Gives whether the key means anything. @param {Stepper} stepper @param {string} key @param {boolean} isShifted */
function pressKey(stepper, key, isShifted) {
  const buttons = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-key]")]);
  const button = buttons.find(({ dataset }) => dataset.key === key);
  if (isShifted && (key === "ArrowRight" || key === "ArrowLeft"))
    stepper.go(() => stepper.playhead.moveByStep(key === "ArrowRight" ? 1 : -1));
  else if (Object.hasOwn(BUTTON_KEYS, key)) byId(BUTTON_KEYS[key]).click();
  else if (key === "ArrowDown" || key === "ArrowUp")
    return focusChoice(key === "ArrowDown" ? 1 : -1);
  else if (key === "g") /** @type {HTMLInputElement} */ (byId("step")).select();
  else if (key === "d") stepper.goToDifference();
  else if (key === "+" || key === "=" || key === "-") stepper.changeSpeed(key === "-" ? 1 / 2 : 2);
  else if (button) button.click();
  else return false;
  return true;
}

/** @param {Stepper} stepper */
function listenToKeys(stepper) {
  document.addEventListener("keydown", (event) => {
    const target = /** @type {Element} */ (event.target);
    const isForBrowser = event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented;
    const pressesButton = event.key === " " && target.matches("button");
    if (isForBrowser || pressesButton || target.closest("#step, dialog[open]")) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (pressKey(stepper, key, event.shiftKey)) event.preventDefault();
  });
  // A button that kept the focus after a click would take the next Space for itself.
  document.addEventListener("mousedown", (event) => {
    if (/** @type {Element} */ (event.target).closest("button")) event.preventDefault();
  });
}
