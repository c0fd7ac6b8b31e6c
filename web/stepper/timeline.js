// The timeline is a slider over a picture of the run: the depth of calls as a skyline, a tick where
// it prints, and a flag where two orders first differ.
"use strict";

/** @param {HTMLCanvasElement} canvas @param {Run} run @param {number} endStep @param {number} [difference] */
function drawTimeline(canvas, run, endStep, difference) {
  const width = (canvas.width = Math.round(canvas.clientWidth * devicePixelRatio));
  const height = (canvas.height = Math.round(canvas.clientHeight * devicePixelRatio));
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const style = getComputedStyle(canvas);
  const xOf = (/** @type {number} */ step) => ((step - 1) / Math.max(1, endStep - 1)) * width;
  const unit = devicePixelRatio;

  const skyline = new Uint32Array(width);
  run.stepStops.forEach((stop, index) => {
    for (let x = Math.floor(xOf(index + 1)); x < xOf(index + 2); x++)
      skyline[x] = Math.max(skyline[x], run.depths[stop] + 1);
  });
  const tallest = Math.max(3, ...skyline);
  pen.fillStyle = style.getPropertyValue("--skyline");
  skyline.forEach((depth, x) => pen.fillRect(x, height, 1, (-depth / tallest) * height));

  pen.fillStyle = style.getPropertyValue("--value");
  for (const tick of run.outputTicks) {
    const x = xOf(run.stepOf(run.stopAt(tick - 1) + 1));
    pen.fillRect(Math.min(x, width - 2 * unit), height, 2 * unit, -7 * unit);
  }

  pen.fillStyle = style.getPropertyValue("--alarm");
  if (difference) pen.fillRect(xOf(difference) - unit, 0, 3 * unit, height);
}
