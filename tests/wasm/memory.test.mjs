// The module that runs `ite` in memory gives the native program's bytes. Each kind of command is
// tried on every twentieth program, or with ITE_EVERY=1 on all of them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import {
  BUILD,
  contentsOf,
  execute,
  inFolder,
  pathsUnder,
  programsUnder,
  ROOT,
} from "./support.mjs";

const { loadIte } = await import(join(BUILD, "wasm/objects/ite.mjs"));
const ite = await loadIte(await WebAssembly.compile(readFileSync(join(BUILD, "wasm/ite.wasm"))));
const EVERY = Number(process.env.ITE_EVERY ?? 20);

function runNative({ args, stdin, files }) {
  return inFolder(files, (folder) => {
    const result = execute(join(BUILD, "ite"), args, { cwd: folder, input: stdin });
    const isChanged = ([path, bytes]) => !(path in files && bytes.equals(Buffer.from(files[path])));
    const after = Object.entries(contentsOf(pathsUnder(".", folder), folder));
    return { ...result, files: Object.fromEntries(after.filter(isChanged)) };
  });
}

function comparable({ status, stdout, stderr, files }) {
  const written = Object.keys(files).sort();
  const contents = written.map((path) => [path, Buffer.from(files[path]).toString("latin1")]);
  return { status, stdout: stdout.split("\n"), stderr: stderr.split("\n"), contents };
}

/** The command gets the files of the repository that it names, unless it has `files`. */
async function assertSame(line, { stdin = "3\n4\n", files } = {}) {
  const args = line.split(" ");
  files ??= contentsOf(args.flatMap((word) => (word.includes("/") ? pathsUnder(word) : [])));
  const native = await runNative({ args, stdin, files });
  const wasm = await ite.run({ args, stdin, files });
  try {
    assert.deepEqual(comparable(wasm), comparable(native));
  } catch (error) {
    assert.fail(`ite ${line}\n${error.message.slice(0, 2000)}`);
  }
  return native;
}

const LIMIT = "--max-steps 20000";
const COLLECTORS = [
  "mark-sweep",
  "copying",
  "generational",
  "incremental",
  "concurrent",
  "conservative",
  "refcount",
  "refcount-cycles",
  "pools",
  "manual",
];
const COMMANDS = [
  "check FILE --diagnostics json",
  "tokens FILE",
  "ast FILE --format json",
  "cfg FILE",
  "cfg FILE --format json",
  `cfg FILE --from run --format text ${LIMIT}`,
  "icfg FILE",
  "analyze reaching FILE --rounds",
  "analyze constants FILE --format json",
  "analyze loops FILE",
  "analyze intervals FILE --ssa --rounds",
  "opt FILE --each",
  `run FILE -O --stats ${LIMIT}`,
  "bytecode FILE --fused",
  "build FILE -o out.itb",
  "classes FILE",
  "trace FILE --max-steps 500",
  `orders FILE --budget 30 ${LIMIT}`,
  `run FILE --stats ${LIMIT}`,
  `run FILE --stats --order rtl --no-fuse ${LIMIT}`,
  "run FILE --stats --max-steps 137",
  `run FILE --stats --max-heap 2K ${LIMIT}`,
  `run FILE --max-depth 3 --max-output 20 ${LIMIT}`,
  ...COLLECTORS.map((name) => `heap FILE --gc ${name} --max-heap 16K --format json ${LIMIT}`),
  `heap FILE --map ${LIMIT}`,
];
const PROGRAMS = programsUnder("examples", "tests/language", "tests/conformance", "tests/data");

for (const [turn, command] of COMMANDS.entries()) {
  test(command, async () => {
    const statuses = new Set();
    for (const program of PROGRAMS.filter((_, index) => (index + turn) % EVERY === 0))
      statuses.add((await assertSame(command.replace("FILE", program))).status);
    assert.ok(statuses.has(0) || statuses.has(4), "no program got as far as its work");
  });
}

test("the commands of the manual", async () => {
  const pages = pathsUnder("docs").filter((path) => path.endsWith(".md"));
  const manual = pages.map((page) => readFileSync(join(ROOT, page), "utf8")).join("\n");
  const lines = [...manual.matchAll(/^\$ ite ([\w ,./:=-]*?)(?: 2?[|>].*)?$/gm)].map(
    ([, line]) => line,
  );
  // Pictures come from another version of Graphviz, and machine code is for the native program.
  const portable = lines.filter(
    (line) => / examples\//.test(line) && !/\b(svg|png|pdf|html|grade|jit|native)\b/.test(line),
  );
  assert.ok(portable.length > 30);
  for (const line of portable) await assertSame(line);
});

test("collections and limits in long runs", async () => {
  await assertSame("run tests/bench/trees.ite --stats --max-steps 5000000");
  const files = {
    "calls.ite": "func f(n) { return f(n + 1) + 1; } f(0);",
    "generators.ite":
      "func g() { yield 1; } var all := []; while true { push(all, [g(), map()]); }",
  };
  for (const line of ["calls.ite", "calls.ite --max-heap 1M", "generators.ite --max-heap 3M"])
    assert.equal((await assertSame(`run ${line} --stats`, { files })).status, 4);
});

test("floats, which rest on the C library", async () => {
  const source = `
    var x := 5.0e-324;
    while x < 1.0e308 {
        print(x, sqrt(x), x % 0.7, -x % 3.0e100, fixed(x, 17), fixed(x, 0), float(str(x)) == x);
        x *= 7.3;
    }
    print(fixed(0.5, 0), fixed(2.5, 0), fixed(0.125, 2), sqrt(-1.0), 0.0 / 0.0, -1.0 / 0.0, 1.0 % 0.0);`;
  assert.equal((await assertSame("run -", { stdin: source })).status, 0);
});

test("JSON is read, and refused, in the same words", async () => {
  const json = (await assertSame("cfg examples/demo.ite --format json")).stdout;
  assert.equal((await assertSame("run p.json", { files: { "p.json": json } })).status, 0);
  for (const text of [
    json.slice(0, 500),
    '{"a": 1, "a": 2}',
    "[1e999]",
    '"\\ud800"',
    "[".repeat(3000),
  ])
    assert.equal((await assertSame("run p.json", { files: { "p.json": text } })).status, 3);
});

test("the stored files of every release", async () => {
  const stored = pathsUnder("tests/formats").filter((path) => /\.(it[ab]|json)$/.test(path));
  assert.ok(stored.length >= 3);
  for (const path of stored) await assertSame(`run ${path}`);
});

test("text that is not ASCII, or not UTF-8", async () => {
  const files = {
    "größe/π.ite": "print(args(), read_line());",
    "bad.ite": Buffer.from([0x22, 0xe9, 0x22]),
  };
  await assertSame("run größe/π.ite -- ✓✓✓✓✓✓ 𝄞", { files, stdin: "é\r\n" });
  for (const path of ["bad.ite", "größe", "none.ite"]) await assertSame(`run ${path}`, { files });
});

test("the terminal stepper", async () => {
  const stdin = "step\nstep\nnext\nback\ninfo locals\nbacktrace\ncontinue\nquit\n";
  assert.equal((await assertSame("step tests/data/stepping/tour.ite", { stdin })).status, 0);
});

test("drawings and tables get the same marks", async () => {
  const answers = ["tests/data/compare/verdicts", "tests/data/marks"].flatMap((folder) =>
    pathsUnder(folder),
  );
  assert.ok(answers.length > 30);
  for (const answer of answers.filter((path) => !path.endsWith("task.ite"))) {
    const files = contentsOf([join(dirname(answer), "../task.ite"), answer]);
    await assertSame(`grade ${dirname(dirname(answer))} ${answer} --format json`, { files });
  }
});

test("every graph of a file is read, and a fault is found on its line", async () => {
  const gcd = 'digraph gcd { t [label=2]; b [label="3-5"]; r [label=7]; b -> t; t -> {b r} }\n';
  const tricky = '/* } */ digraph { a [label="}\\""]; b [label=<<b>}</b>>]; a -> b // }\n}\n';
  const program = "examples/graphs/gcd.ite";
  for (const dot of [
    gcd,
    gcd + gcd,
    tricky + gcd,
    `${gcd}// end`,
    `${gcd}\n\ndigraph { a -> }`,
    `${gcd}}`,
    "",
  ])
    await assertSame(`compare ${program} g.dot`, {
      files: { ...contentsOf([program]), "g.dot": dot },
    });
});

test("too deep a source for the engine's stack gets our message, with its place", async () => {
  const files = { "p.ite": `print(${"abs(".repeat(9990)}1${")".repeat(9990)});\n// expect: 1` };
  for (const command of ["run", "test"]) {
    const { stdout, stderr } = await ite.run({ args: [command, "p.ite"], files });
    assert.match(
      stdout + stderr,
      /p\.ite:1:\d+: error: .* levels that this machine's stack can hold/,
    );
  }
});

test("output is heard line by line, and pictures are drawn", async () => {
  const heard = [];
  const onOutput = (bytes) => heard.push(Buffer.from(bytes).toString());
  await ite.run({ args: ["run", "-"], stdin: "print(1); print(2);", onOutput });
  assert.deepEqual(heard, ["1\n", "2\n"]);
  const { files } = await ite.run({ args: ["cfg", "-", "-o", "a.svg"], stdin: "print(42);" });
  assert.match(Buffer.from(files["a.svg"]).toString(), /<svg[^]*42/);
  assert.match(
    (await ite.graphviz("digraph { a -> }", "dot", "svg")).problem,
    /syntax error in line 1/,
  );
});
