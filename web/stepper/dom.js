// Making elements. A string always becomes a text node, so a program's text is never markup.
"use strict";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {(Node | string)[]} children
 */
function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function makeSvg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.append(...children);
  return element;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} text */
function remark(text) {
  return make("p", "remark", text);
}

/** @param {number} number */
function withCommas(number) {
  return number.toLocaleString("en-US");
}

/** @param {Element} root @param {string[]} classNames */
function clearClasses(root, ...classNames) {
  for (const className of classNames)
    for (const element of root.querySelectorAll(`.${className}`))
      element.classList.remove(className);
}

/**
 * Scrolls only when the element is near an edge or beyond it, so that the picture mostly holds still.
 * @param {HTMLElement} scroller @param {Element} element
 */
function keepInView(scroller, element) {
  const outer = scroller.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  const margin = Math.min(24, outer.height / 8);
  if (inner.top < outer.top + margin || inner.bottom > outer.bottom - margin)
    scroller.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
  if (inner.left < outer.left || inner.right > outer.right)
    scroller.scrollLeft += inner.left - outer.left - Math.max(0, outer.width - inner.width) / 2;
}

/**
 * Lets the keyboard do what a click does: Up and Down choose an item, and Enter clicks it.
 * @param {HTMLElement} scroller @param {string} selector
 */
function chooseWithKeys(scroller, selector) {
  scroller.addEventListener("blur", () => clearClasses(scroller, "chosen"));
  scroller.addEventListener("keydown", (event) => {
    if (document.body.classList.contains("asking")) return; // the keys choose an answer
    const chosen = scroller.querySelector(".chosen");
    if (event.key === "Enter") chosen?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    const items = [...scroller.querySelectorAll(selector)];
    const from = chosen ?? scroller.querySelector(`${selector}.current`);
    const next = items[from ? items.indexOf(from) + (event.key === "ArrowUp" ? -1 : 1) : 0];
    if (!next) return;
    clearClasses(scroller, "chosen");
    next.classList.add("chosen");
    keepInView(scroller, next);
  });
}

/**
 * The number in `data-NAME` of the nearest element around a click that has one.
 * @param {Event} event @param {string} name
 */
function clickedNumber(event, name) {
  const element = /** @type {Element} */ (event.target).closest(`[data-${name}]`);
  return element ? Number(element.getAttribute(`data-${name}`)) : undefined;
}
