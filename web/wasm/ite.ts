// The `ite` command as a function, with its input, output and files in memory. Nothing here needs
// Node, so it also runs in a browser's worker.
//
//   const ite = await loadIte(await WebAssembly.compileStreaming(fetch("ite.wasm")));
//   const { stdout } = await ite.run({ args: ["cfg", "a.ite"], files: { "a.ite": "print(1)" } });
import { type Graphviz, type Layout, loadGraphviz } from "./graphviz.ts";
import { type Contents, MemoryFolder, inputOf, Output } from "./memory.ts";
import { describeCrash, isStackOverflow, MAX_TREE_HEIGHT, runProgram } from "./program.ts";

export interface Command {
  /** The words after `ite`. */
  args: string[];
  stdin?: Contents;
  /** By their relative paths. */
  files?: Record<string, Contents>;
  /** Gets standard output while the command runs, a line at a time. */
  onOutput?(bytes: Uint8Array): void;
}

export interface Result {
  status: number;
  stdout: string;
  stderr: string;
  /** Those that the command made or changed. */
  files: Record<string, Uint8Array>;
}

export interface Ite {
  /** Each command starts afresh. It keeps its thread busy until it ends. */
  run(command: Command): Promise<Result>;
  graphviz(dot: string, engine: string, format: string): Promise<Layout>;
}

const LEAST_TREE_HEIGHT = 100;

/**
 * No engine tells how large its stack is. So a command that overflows it is run again with a lower
 * limit on the depth of syntax trees, until the parser refuses the source and can say where.
 */
function runCommand(module: WebAssembly.Module, graphviz: Graphviz, command: Command): Result {
  for (let treeHeight = MAX_TREE_HEIGHT; ; treeHeight >>= 1) {
    const folder = new MemoryFolder(command.files ?? {});
    const stdout = new Output(command.onOutput);
    const stderr = new Output();
    const result = (status: number, message = ""): Result => ({
      status,
      stdout: stdout.text(),
      stderr: stderr.text() + message,
      files: folder.changedFiles(),
    });
    try {
      return result(
        runProgram(module, {
          args: command.args,
          environment: [],
          descriptors: [inputOf(command.stdin ?? ""), stdout, stderr, folder],
          treeHeight,
          resolve: (path) => folder.resolve(path),
          lock: (path) => folder.path_create_directory(path),
          graphviz: graphviz.layOut,
        }),
      );
    } catch (error) {
      const wasSeen = command.onOutput && stdout.text() !== "";
      if (isStackOverflow(error) && treeHeight > LEAST_TREE_HEIGHT && !wasSeen) continue;
      const { status, message } = describeCrash(error);
      return result(status, message);
    }
  }
}

export async function loadIte(module: WebAssembly.Module): Promise<Ite> {
  let graphviz = await loadGraphviz();
  const working = async () => (graphviz.isBroken ? (graphviz = await loadGraphviz()) : graphviz);
  return {
    run: async (command) => runCommand(module, await working(), command),
    graphviz: async (dot, engine, format) => (await working()).layOut(dot, engine, format),
  };
}
