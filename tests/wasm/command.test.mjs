// The `ite` command under Node, as `npm pack` ships it, installed outside the checkout.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { BUILD, execute, inFolder, programsUnder, ROOT } from "./support.mjs";

const prefix = mkdtempSync(join(tmpdir(), "ite-package-"));
process.on("exit", () => rmSync(prefix, { recursive: true }));
const tarball = execute("npm", ["pack", join(BUILD, "wasm")], { cwd: prefix }).stdout.trim();
const installing = ["install", "--global", "--offline", "--prefix", prefix, `./${tarball}`];
assert.equal(execute("npm", installing, { cwd: prefix }).status, 0);
const ITE = join(prefix, "bin/ite");

const ite = (line, cwd = ROOT, input = "") => execute(ITE, line.split(" "), { cwd, input });

test("the test programs pass", () => {
  const programs = programsUnder("tests/language", "tests/conformance", "examples");
  const { status, stdout } = ite(
    `test ${programs.filter((path) => path.endsWith(".ite")).join(" ")}`,
  );
  assert.equal(status, 0, stdout);
  assert.match(stdout, /^\d{3,} passed, 0 failed/m);
});

test("an endless test is stopped, and the next one runs", () => {
  const files = { "t/a.ite": "while true {}", "t/b.ite": "print(1); // expect: 1" };
  return inFolder(files, (folder) => {
    const { status, stdout } = ite("test t --timeout 1", folder);
    assert.equal(status, 1);
    assert.match(stdout, /stopped by the limit of 1 s[^]*1 passed, 1 failed/);
  });
});

test("the deepest tree is compiled, as in the native program", () => {
  // Of all shapes, this one takes the most stack.
  const source = `if true { print(1); }${" else if true {}".repeat(9997)}`;
  assert.deepEqual(ite("run -", ROOT, source), { status: 0, stdout: "1\n", stderr: "" });
});

test("a drawing is compared", () =>
  inFolder({ "gcd.dot": "digraph { a -> b; a -> c; b -> c; }" }, (folder) => {
    const line = `compare examples/graphs/gcd.ite ${folder}/gcd.dot --function gcd`;
    const result = ite(line);
    assert.equal(result.status, 1);
    assert.deepEqual(result, execute(join(BUILD, "ite"), line.split(" "), { cwd: ROOT }));
  }));

test("the package has the manual and the examples, and no solution", () => {
  const installed = join(prefix, "lib/node_modules/ite");
  const paths = readdirSync(installed, { recursive: true });
  assert.ok(paths.includes("docs/tutorial.md"));
  assert.deepEqual(
    paths.filter((path) => /solution|\/wrong/.test(path)),
    [],
  );
  assert.equal(ite("run examples/graphs/gcd.ite", installed).stdout, "6\n");
});

test("a seed gives the exercise that the native program writes", () => {
  for (const request of ["1", "8 --with while,break", "14 --with switch,goto,or", "30"]) {
    const line = `exercise --seed Zoë --blocks ${request}`;
    const result = ite(line);
    assert.equal(result.status, 0);
    assert.deepEqual(result, execute(join(BUILD, "ite"), line.split(" "), { cwd: ROOT }));
  }
});

test("paths may lead anywhere, and a file that is replaced keeps its mode", () =>
  inFolder({ "größe/p.ite": "print(42);", "out.svg": "old" }, (folder) => {
    const [inner, out] = [join(folder, "größe"), join(folder, "out.svg")];
    chmodSync(out, 0o600);
    assert.equal(ite(`cfg ${inner}/p.ite -o ../out.svg`, inner).status, 0);
    assert.match(readFileSync(out, "utf8"), /<svg[^]*42/);
    assert.equal(statSync(out).mode & 0o777, 0o600);
    assert.match(ite("ast p.ite --format text -o ../größe/p.ite", inner).stderr, /is an input/);
    assert.deepEqual(readdirSync(folder).sort(), ["größe", "out.svg"]);
  }));

test("Ctrl-C leaves no draft behind", () =>
  inFolder({ "p.ite": "while true { print(1); }" }, async (folder) => {
    const child = spawn(ITE, ["trace", "p.ite", "-o", "out.txt"], { cwd: folder });
    const hasWritten = (name) => name !== "p.ite" && statSync(join(folder, name)).size > 0;
    while (child.exitCode === null && !readdirSync(folder).some(hasWritten))
      await new Promise((resolve) => setTimeout(resolve, 20));
    assert.ok(child.kill("SIGINT"));
    assert.deepEqual(await once(child, "exit"), [null, "SIGINT"]);
    assert.deepEqual(readdirSync(folder), ["p.ite"]);
  }));

test("a closed pipe ends it without a word", () => {
  const result = execute("sh", ["-c", `"${ITE}" - | head -1`], {
    input: "while true { print(1); }",
  });
  assert.deepEqual(result, { status: 0, stdout: "1\n", stderr: "" });
});

test("what only the native program can do says so", () => {
  const passes = "grade examples/assignments/lowering examples/assignments/lowering/starter";
  for (const [line, message] of [
    [passes, /passes need child processes/],
    [`${passes} --no-sandbox`, /no marks were given: .*passes need child processes/],
    [
      `grade examples/assignments/run --package ${prefix}/p.zip`,
      /--package needs .* use the native program/,
    ],
    [`cfg examples/demo.ite -o ${prefix}/p.png`, /cannot write png; write svg/],
  ]) {
    const { status, stderr } = ite(line);
    assert.equal(status, 2, line);
    assert.match(stderr, message);
  }
  const measured = ite("measure examples/demo.ite --pass cat");
  assert.notEqual(measured.status, 0);
  assert.match(measured.stdout + measured.stderr, /passes need child processes/);
});

const COUNT = 'var p := persistent(); p["n"] := ite(has(p, "n"), p["n"], 0) + 1; print(p["n"]);';

test("a store is loaded and saved as the native program does it", () => {
  const sample = readFileSync(join(ROOT, "tests/formats/store-1.json"), "utf8");
  const source = "class Node { var name, next; } persistent();";
  return inFolder({ "p.ite": source, "s.json": sample.replaceAll("\n", " ") }, (folder) => {
    assert.equal(ite("run p.ite --store s.json", folder).status, 0);
    assert.equal(ite("run - --store s.json", folder, `${source} ${COUNT} pop([]);`).status, 1);
    assert.equal(readFileSync(join(folder, "s.json"), "utf8"), sample);
    assert.deepEqual(readdirSync(folder).sort(), ["p.ite", "s.json"]);
  });
});

test("runs at once lose no update of a store, and one that is stopped leaves no lock", () =>
  inFolder(
    { "p.ite": COUNT, "loop.ite": `${COUNT} read_line(); while true {}` },
    async (folder) => {
      const start = (file) => spawn(ITE, ["run", file, "--store", "s.json"], { cwd: folder });
      const endless = start("loop.ite");
      await once(endless.stdout, "data");
      endless.stdin.end();
      const ends = [1, 2, 3].map(() => once(start("p.ite"), "exit"));
      endless.kill("SIGINT");
      assert.deepEqual(
        (await Promise.all(ends)).map(([status]) => status),
        [0, 0, 0],
      );
      assert.equal(ite("run p.ite --store s.json", folder).stdout, "4\n");
      assert.deepEqual(readdirSync(folder).sort(), ["loop.ite", "p.ite", "s.json"]);
    },
  ));

test("a graph is written as TikZ, with a program's text as text", () => {
  const source = 'while true { print("50% \\\\"); } print("never");';
  const { status, stdout } = ite("cfg - --format tikz", ROOT, source);
  assert.equal(status, 0);
  assert.match(stdout, /\\begin\{tikzpicture\}[^]*controls[^]*\\end\{tikzpicture\}/);
  assert.match(stdout, /never/);
  assert.match(stdout, /dash pattern.* -- cycle/, "the unreachable block is dashed");
  assert.ok(stdout.includes(String.raw`50\texttt{\char37}\ \texttt{\char92}\texttt{\char92}`));
});
