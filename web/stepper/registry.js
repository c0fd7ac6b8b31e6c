// What a pane is. Each file in panes/ adds one to PANES, and knows nothing of the others.
"use strict";

/**
 * @typedef {object} Pane
 * @property {string} id Its name in the URL, and the class of its element.
 * @property {string} title
 * @property {"main" | "side" | "bottom"} area
 * @property {(run: Run) => boolean} [isAvailable] By default it is.
 * @property {(run: Run) => boolean} [opensShown] By default it does not.
 * @property {boolean} [isShownInComparison]
 * @property {(context: PaneContext) => PaneView} create Called when it is first shown.
 */

/**
 * @typedef {object} PaneContext
 * @property {Run} run
 * @property {HTMLElement} body It scrolls, and the pane fills it.
 * @property {HTMLElement} heading The pane may add buttons; a key presses the one with its `data-key`.
 * @property {(test: StopTest) => boolean} goToNext Wraps around; false if no stop passes.
 * @property {(isRight: boolean) => boolean} guess False unless a prediction was being asked for.
 */

/**
 * @typedef {object} PaneView
 * @property {(stop: number, isHidden: boolean) => void} show While the class predicts, `isHidden`
 *   says that nothing may give away what the stop is about.
 * @property {(direction: 1 | -1) => boolean} [advance] For a pane with moments of its own within a
 *   stop: it is asked first at Forward and Back, and gives true where it has made the move itself.
 */

/** @type {Pane[]} */
const PANES = [];
