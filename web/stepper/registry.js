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
 * @property {PaneSwitch[]} [switches]
 * @property {(context: PaneContext) => PaneView} create Called when it is first shown.
 */

/**
 * @typedef {object} PaneSwitch A button in the heading. It is on or off for the whole page.
 * @property {string} id Its name in the URL.
 * @property {string} label
 * @property {string} key
 * @property {string} help
 * @property {(run: Run) => boolean} [isAvailable]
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
 * @typedef {object} Now What a pane is to show.
 * @property {number} stop
 * @property {number} tick That of the stop, or of the pause after it.
 * @property {number} tickBefore What has changed since then is marked.
 * @property {Pause} [pause]
 * @property {boolean} isHidden The class predicts, so nothing may give away what the stop is about.
 * @property {Set<string>} switches The ids of those that are on.
 */

/** @typedef {{tick: number, moment?: HeapMoment}} Pause A place to halt between two stops. */

/**
 * @typedef {object} PaneView
 * @property {(now: Now) => void} show
 * @property {(stop: number) => Pause[]} [pausesAfter] Forward and Back halt there while it is shown.
 * @property {(stop: number) => boolean} [skips] They pass over such a stop while it is shown.
 */

/** @type {Pane[]} */
const PANES = [];
