// The two builds under test, and the files of the repository that they are given.
import { spawnSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = resolve(dirname(fileURLToPath(import.meta.url)), "../..");
export const BUILD = resolve(ROOT, process.env.BUILD ?? "build");

/** The file at this path, or all files under it. */
export function pathsUnder(path, root = ROOT) {
  const found = statSync(join(root, path), { throwIfNoEntry: false });
  if (!found?.isDirectory()) return found ? [path] : [];
  const names = readdirSync(join(root, path)).sort();
  return names.flatMap((name) => pathsUnder(join(path, name), root));
}

export function programsUnder(...folders) {
  const paths = folders.flatMap((folder) => pathsUnder(folder));
  return paths.filter((path) => /\.it[ea]$/.test(path) && !/assignments|marks|verdicts/.test(path));
}

export function contentsOf(paths, root = ROOT) {
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(root, path))]));
}

/** Calls `work` with a new folder that holds these files. */
export async function inFolder(files, work) {
  const folder = mkdtempSync(join(tmpdir(), "ite-wasm-"));
  try {
    for (const [path, contents] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), contents);
    }
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function execute(program, args, options) {
  const settings = { encoding: "utf8", maxBuffer: 1 << 30, timeout: 300_000, ...options };
  const { status, stdout, stderr } = spawnSync(program, args, settings);
  return { status, stdout, stderr };
}
