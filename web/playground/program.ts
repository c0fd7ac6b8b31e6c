// A program with all that a student types beside it, and the browser's store of the student's own.
//
// An example or a link is only looked at. The first edit stores it as a new program of the
// student's, so nothing that is opened can overwrite anything.

export interface Program {
  name: string;
  text: string;
  input: string;
  args: string;
  /** The objects that persistent() starts with, or "" before the first save. */
  store: string;
  drawing: string;
  /** The tables that the student has filled in, by their questions. */
  tables: Record<string, string>;
}

export const DRAWING = "drawing.dot";
export const TABLE = "table.txt";
export const STORE = "store.json";
export const INPUT = "input.txt";
/** In characters. The editor would take more, but a link and the store would not. */
export const LARGEST_TEXT = 1_000_000;

export const BLANK: Program = {
  name: "main.ite",
  text: "",
  input: "",
  args: "",
  store: "",
  drawing: `// Label a block with its lines or code.
digraph {
    node [shape=box];
    a [label="test"];
    b [label="then"];
    c [label="else"];
    a -> b [label=" T"];
    a -> c [label=" F"];
}
`,
  tables: {},
};

/** The name is a word of every command, so it must look like neither an option nor a path. */
export function fileName(name: string): string {
  const plain = name.replace(/[^\p{L}\p{N}._-]/gu, "_").replace(/^[-.]+/, "");
  return /\.(ite|ita|json)$/.test(plain) ? plain : `${plain || "main"}.ite`;
}

export function hasStore({ text, store }: Program): boolean {
  return store !== "" || /\bpersistent\b/.test(text);
}

const PREFIX = "ite-program-";

interface Stored extends Program {
  savedAt: number;
}

/** The latest comes first. A browser that forbids storage, as some do in a frame, has none. */
export function ownPrograms(): Map<string, Stored> {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    const all = keys.map((key): [string, Stored] => [
      key,
      { ...BLANK, ...JSON.parse(localStorage[key]) },
    ]);
    return new Map(all.sort(([, a], [, b]) => b.savedAt - a.savedAt));
  } catch {
    return new Map();
  }
}

export function newKey(): string {
  return PREFIX + crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

/** Gives false if the browser's storage is full or forbidden. */
export function store(key: string, value: string): boolean {
  try {
    localStorage.setItem(key, value);
    return true;
  } catch {
    return false;
  }
}

export function storeProgram(key: string, program: Program): boolean {
  return store(key, JSON.stringify({ ...program, savedAt: Date.now() }));
}

export function storedValue(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}
