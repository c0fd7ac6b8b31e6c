// A directive is one line of a deck, `@name ARGUMENT :: key=value key="two words" flag`, that
// stands for something made during the build.
import { spawnSync } from "node:child_process";

/** @typedef {{folder: string, output: string, playground: string, programs: Set<string>}} Context */
/** What a directive gives: one line of HTML, and the width in pixels that it would like.
 * @typedef {{html: string, width: number}} Panel */

export class Directive {
  /** @param {string} line */
  constructor(line) {
    const [head, tail = ""] = line.split(/ ::(?: |$)/);
    const [name, ...words] = head.slice(1).trim().split(" ");
    this.name = name;
    this.argument = words.join(" ").trim();
    this.options = [...tail.matchAll(/([^\s=]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S*)))?/g)].map(
      (match) => ({ key: match[1], value: match[2] ?? match[3] ?? match[4] ?? "", used: false }),
    );
  }

  /** @param {string} key */
  all(key) {
    const found = this.options.filter((option) => option.key === key);
    for (const option of found) option.used = true;
    return found.map((option) => option.value);
  }

  /** @param {string} key */
  get(key) {
    return this.all(key).at(-1);
  }

  /** @param {string} key */
  has(key) {
    return this.get(key) !== undefined;
  }

  /** @param {string} key */
  list(key) {
    return this.all(key).flatMap((value) => value.split(",").filter(Boolean));
  }

  /** `1,4-6` gives 1, 4, 5 and 6. @param {string} key */
  numbers(key) {
    return this.list(key).flatMap((range) => {
      if (!/^\d+(-\d+)?$/.test(range)) throw new Error(`${key}=${range} is not a range`);
      const [first, last = first] = range.split("-").map(Number);
      return Array.from({ length: last - first + 1 }, (_, index) => first + index);
    });
  }

  refuseUnusedOptions() {
    const unused = this.options.find((option) => !option.used);
    if (unused) throw new Error(`@${this.name} has no option ${unused.key}`);
  }
}

/** The output of a command line, messages included.
 * @param {string} command @param {string} folder @param {{status?: number, input?: string}} [how] */
export function run(command, folder, { status = 0, input = "" } = {}) {
  const words = ["-o", "pipefail", "-c", `exec 2>&1; ${command}`];
  const result = spawnSync("bash", words, { cwd: folder, input, encoding: "utf8" });
  if (result.status !== status) {
    const output = result.stdout ?? result.error;
    throw new Error(`\`${command}\` ended with ${result.status}, not ${status}\n${output}`);
  }
  return result.stdout;
}

/** @param {string} word */
export function quote(word) {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** @param {string} text */
export function escape(text) {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
