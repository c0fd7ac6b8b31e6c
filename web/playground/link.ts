// A link is a query string after the `#`, which no server sees. It names an example or holds a
// program, and its other keys are the settings. docs/playground.md lists them.
import { catalog } from "./catalog.ts";
import { suggestedBy, wordsOf } from "./command.ts";
import { BLANK, fileName, LARGEST_TEXT, type Program } from "./program.ts";
import { findView, questionOf, type Settings, VIEWS } from "./views.ts";

export interface Scene {
  program: Program;
  settings: Settings;
  /** The path of the example whose text this is. */
  example?: string;
}

const FIELDS = ["name", "input", "args", "store", "drawing"] as const;
const OTHER_KEYS = [...FIELDS, "example", "code", "command", "table", "embed"];
const SETTINGS = new Set([
  ...["view", "show", "options", "page", "round", "pass"],
  ...VIEWS.flatMap((view) => view.controls.map((control) => control.option)),
]);

export function welcome(): Scene {
  return { program: { ...BLANK, text: catalog.welcome }, settings: {} };
}

export function exampleScene(path: string): Scene {
  const example = catalog.examples.find((example) => example.path === path);
  if (!example) throw new Error(`there is no example “${path}”`);
  const { settings, args } = suggestedBy(example.suggestion);
  const { text, input } = example;
  const program = { ...BLANK, name: path.split("/").at(-1)!, text, input, args };
  return { program, settings, example: path };
}

async function pack(text: string): Promise<string> {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** The format ends in a checksum, so a link that was cut short or changed is noticed. */
async function unpack(packed: string): Promise<string> {
  let text = "";
  try {
    const base64 = packed.replaceAll("-", "+").replaceAll("_", "/");
    const reader = new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))])
      .stream()
      .pipeThrough(new DecompressionStream("deflate"))
      .pipeThrough(new TextDecoderStream())
      .getReader();
    // A few bytes can unpack to gigabytes, so reading ends as soon as there is too much.
    while (text.length <= 10 * LARGEST_TEXT) {
      const { done, value } = await reader.read();
      if (done) return text;
      text += value;
    }
  } catch {
    throw new Error("it is damaged, and was probably cut short when it was copied");
  }
  throw new Error("its program is too large");
}

/** Throws an error that says what is wrong with the link. */
export async function readLink(fragment: string): Promise<Scene> {
  let keys = new URLSearchParams(fragment);
  if (keys.has("z")) keys = new URLSearchParams(await unpack(keys.get("z")!));
  const unknown = [...keys.keys()].find((key) => !SETTINGS.has(key) && !OTHER_KEYS.includes(key));
  if (unknown !== undefined) throw new Error(`“${unknown.slice(0, 40)}” means nothing in a link`);

  const path = keys.get("example")?.replace(/^examples\//, "");
  const scene = path === undefined ? welcome() : exampleScene(path);
  const { program } = scene;
  if (keys.has("code")) {
    program.text = keys.get("code")!;
    scene.example = undefined;
  }
  if (keys.has("view")) scene.settings = {};
  if (keys.has("command")) {
    const suggested = suggestedBy(wordsOf(keys.get("command")!, "its command").slice(1));
    scene.settings = suggested.settings;
    program.args = suggested.args;
  }
  for (const field of FIELDS) program[field] = keys.get(field) ?? program[field];
  program.name = fileName(program.name);
  for (const [key, value] of keys) if (SETTINGS.has(key)) scene.settings[key] = value;
  if (keys.has("table")) program.tables = { [questionOf(scene.settings)]: keys.get("table")! };
  if ([...keys.values()].some((text) => text.length > LARGEST_TEXT))
    throw new Error("its program is too large");
  if (!findView(scene.settings.view)) throw new Error(`there is no view “${scene.settings.view}”`);
  return scene;
}

/** A link to an example stays readable. One that holds a program is packed. */
export async function writeLink({ program, settings, example }: Scene): Promise<string> {
  const keys = new URLSearchParams(example ? { example } : { code: program.text });
  const usual = example ? exampleScene(example).program : BLANK;
  for (const field of FIELDS) if (program[field] !== usual[field]) keys.set(field, program[field]);
  const table = program.tables[questionOf(settings)];
  if (table !== undefined) keys.set("table", table);
  keys.set("view", findView(settings.view)!.id);
  for (const [key, value] of Object.entries(settings))
    if (value !== undefined) keys.set(key, value);
  return example ? String(keys).replaceAll("%2F", "/") : `z=${await pack(String(keys))}`;
}
