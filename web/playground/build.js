// `node build.js WASM-FOLDER OUT-FOLDER` writes the playground as a static site.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";
import { split } from "shlex";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const ROOT = join(HERE, "../..");
const [wasm, out] = process.argv.slice(2).map((path) => resolve(path));

const read = (/** @type {string} */ path) => readFileSync(join(ROOT, path), "utf8");

/** The completion script lists each command's options, and the words that may follow them. */
async function askProgram() {
  /** @type {import("../wasm/ite.ts")} */
  const { loadIte } = await import(join(wasm, "objects/ite.mjs"));
  const ite = await loadIte(await WebAssembly.compile(readFileSync(join(wasm, "ite.wasm"))));
  const { stdout: script } = await ite.run({ args: ["help", "--format", "bash"] });

  const analyses = script.match(/ analyze\) words='(.*?)'/)?.[1].split(" ");
  if (!analyses) throw new Error("the completion script lists no analyses");
  const analysesWith = async (/** @type {string} */ option) => {
    const results = await Promise.all(
      analyses.map((name) => ite.run({ args: ["analyze", name, "-", option] })),
    );
    return analyses.filter((_, index) => results[index].status === 0);
  };
  const commands = [...script.matchAll(/^ {4}(\w+)\)\s+options='(.*?)'(.*?)^ {8};;/gms)];
  const options = commands.map(([, command, names, cases]) => {
    const choicesOf = (/** @type {string} */ name) =>
      cases.match(new RegExp(` ${name}\\) words='(.*?)'`))?.[1].split(" ") ?? [];
    const entries = names.split(" ").map((name) => [name.slice(2), choicesOf(name)]);
    return [command, Object.fromEntries(entries)];
  });
  const listIn = async (/** @type {string} */ command, /** @type {string} */ opening) => {
    const help = (await ite.run({ args: ["help", command] })).stdout
      .replace(/\s+/g, " ")
      .replace(/ \(.*?\)/g, "");
    const found = help.match(new RegExp(`${opening} ([^.]*)\\.`));
    if (!found) throw new Error(`\`ite help ${command}\` does not say "${opening}"`);
    return found[1].split(/, | and /);
  };
  return {
    options: Object.fromEntries(options),
    features: await listIn("exercise", "The features are"),
    passes: await listIn("opt", "The passes are"),
    analyses,
    analysesWithRounds: await analysesWith("--rounds"),
    analysesWithTrees: await analysesWith("--tree"),
  };
}

/** An example opens with a line such as `// Try: echo 1 2 | ite run FILE  # a remark`. */
function suggestionIn(/** @type {string} */ text) {
  const line = text.match(/Try: (.*?)(?: +#.*)?$/m)?.[1] ?? "";
  const stages = line.split(" | ").map((stage) => split(stage));
  const suggestion = stages.find(([name]) => name === "ite")?.slice(1) ?? ["run"];
  const at = suggestion.indexOf("--input");
  const echoed = stages[0][0] === "echo" ? `${stages[0].slice(1).join(" ")}\n` : "";
  return { suggestion, input: at < 0 ? echoed : read(suggestion[at + 1]) };
}

/** The menu follows the table in examples/README.md. */
function readExamples() {
  const rows = [...read("examples/README.md").matchAll(/^\| (.*?) \| (.*) \|$/gm)];
  return rows.flatMap(([, topic, links]) =>
    [...links.matchAll(/\[(.*?)\]\(([^)]*)\)/g)]
      .filter(([, , path]) => /\.it[ea]$/.test(path))
      .map(([, title, path]) => {
        const text = read(`examples/${path}`);
        return { path, title: title.replaceAll("`", ""), topic, text, ...suggestionIn(text) };
      }),
  );
}

/** The licence of every package that the bundles hold a part of. */
function licences(/** @type {string[]} */ bundled) {
  const packages = bundled.flatMap(
    (path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  return [...new Set(packages)].flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /^licen[cs]e(\.|$)/i.test(name))
      .map(
        (name) =>
          `${folder.replace(/.*node_modules\//, "")}\n\n${readFileSync(join(folder, name))}`,
      ),
  );
}

rmSync(out, { recursive: true, force: true });
mkdirSync(out, { recursive: true });
/** @type {import("./catalog.ts").Catalog} */
const catalog = {
  ...(await askProgram()),
  examples: readExamples(),
  welcome: read("web/playground/welcome.ite"),
};
const { metafile } = await build({
  entryPoints: ["main.ts", "worker.ts", "style.css"].map((name) => join(HERE, name)),
  outdir: out,
  bundle: true,
  minify: true,
  target: "es2022",
  metafile: true,
  define: { CATALOG: JSON.stringify(catalog) },
});
copyFileSync(join(wasm, "ite.wasm"), join(out, "ite.wasm"));
for (const name of ["icon.svg", "index.html"]) copyFileSync(join(HERE, name), join(out, name));
const notices = [read("LICENSE"), readFileSync(join(wasm, "NOTICES"), "utf8")];
writeFileSync(
  join(out, "licences.txt"),
  [...notices, ...licences(Object.keys(metafile.inputs))].join("\n\n"),
);
