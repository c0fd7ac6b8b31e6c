// Links from a slide to the playground. A link holds the program, its input and the command, and the
// playground opens the view that comes closest to that command.
import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { deflateSync } from "node:zlib";

import { escape } from "./directive.js";

/** @import {Context} from "./directive.js" */

/** The attributes of a link, or nothing where the playground could not run the command.
 * @param {string} line @param {Context} context @param {string} [page] the stepper's fragment */
export function playgroundLink(line, { folder, playground }, page) {
  // What follows `ite` in a pipe only trims its picture, unless that is `ite` again.
  const [command, ...filters] = line.replace(/ 2>\S+/, "").split(" | ");
  const [file, ...others] = command.match(/(?<= )\S+\.it[ea]\b/g) ?? [];
  const inputs = [...command.matchAll(/--input (\S+)/g)].map((match) => match[1]);
  const isOneCommand = /^ite [^;&]*$/.test(command) && !filters.some((f) => /^ite /.test(f));
  if (!isOneCommand || !file || others.length > 0 || inputs.length > 1) return undefined;

  const read = (/** @type {string} */ path) => readFileSync(resolve(folder, path), "utf8");
  const keys = new URLSearchParams({ code: read(file), name: basename(file), command });
  if (inputs.length > 0) keys.set("input", read(inputs[0]));
  const drawing = command.match(/(?<= )\S+\.dot\b/)?.[0];
  if (drawing) keys.set("drawing", read(drawing));
  if (page) keys.set("page", page);
  const target = `${playground}#z=${deflateSync(String(keys)).toString("base64url")}`;
  return `href="${escape(target)}" target="_blank" title="Open it in the playground"`;
}
