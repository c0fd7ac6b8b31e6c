// Which variable each name of a program stands for, as name resolution found it.
import { quote, run } from "./directive.js";

/** Columns count from 0, and variables from 0 in the order of their declarations.
 * @typedef {{line: number, start: number, end: number, variable: number}} Name */

const COLOURS = 6;

/** @param {string} path @param {string[]} wanted @returns {Name[]} */
export function bindings(path, wanted) {
  if (wanted.length === 0) return [];
  /** @type {{text: string, range: number[], id: number}[]} */
  const found = [];
  JSON.parse(run(`ite ast ${quote(path)} --format json`, "."), (_, value) => {
    if (value?.is === "variable" && wanted.includes(value.text)) found.push(value);
    return value;
  });
  const missing = wanted.find((text) => !found.some((name) => name.text === text));
  if (missing) throw new Error(`there is no variable ${missing}`);
  const ids = [...new Set(found.map((name) => name.id))];
  if (ids.length > COLOURS) throw new Error(`the theme can tell ${COLOURS} variables apart`);
  return found.map(({ range: [line, start, , end], id }) => ({
    line,
    start: start - 1,
    end: end - 1,
    variable: ids.indexOf(id),
  }));
}
