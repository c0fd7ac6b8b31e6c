// The thread that runs the program, on the machine's own files.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { isatty } from "node:tty";
import { runInNewContext } from "node:vm";
import { type MessagePort, receiveMessageOnPort, workerData } from "node:worker_threads";
import type { Layout } from "../graphviz.ts";
import { describeCrash, MAX_TREE_HEIGHT, runProgram } from "../program.ts";
import { Disk, DiskFile } from "./disk.ts";

export interface CommandData {
  args: string[];
  port: MessagePort;
  isAnswered: Int32Array;
}

export interface LayoutRequest {
  kind: "layout";
  dot: string;
  engine: string;
  format: string;
}

export type Request =
  | LayoutRequest
  | { kind: "draft"; path: string }
  | { kind: "show"; stream: "stdout" | "stderr"; bytes: Uint8Array };

const { args, port, isAnswered } = workerData as CommandData;

/** Waits until the main thread has served the request. */
function ask(request: Request): unknown {
  Atomics.store(isAnswered, 0, 0);
  port.postMessage(request);
  while (Atomics.load(isAnswered, 0) === 0) Atomics.wait(isAnswered, 0, 0);
  return receiveMessageOnPort(port)?.message;
}

/** A console of Windows shows UTF-8 only when it comes through the main thread's streams. */
class Terminal extends DiskFile {
  override fd_write(bytes: Uint8Array): { ret: number; nwritten: number } {
    ask({ kind: "show", stream: this.descriptor === 1 ? "stdout" : "stderr", bytes });
    return { ret: 0, nwritten: bytes.length };
  }
}

function withinSeconds(seconds: number, work: () => number): number | undefined {
  try {
    const timeout = Math.min(seconds * 1000, 2 ** 31 - 1);
    return runInNewContext("work()", { work }, { timeout }) as number;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  }
}

const output = (descriptor: number) => new (isatty(descriptor) ? Terminal : DiskFile)(descriptor);
const stderr = output(2);
const disk = new Disk((path) => ask({ kind: "draft", path }));

try {
  process.exitCode = runProgram(new WebAssembly.Module(readFileSync(join(__dirname, "ite.wasm"))), {
    args,
    environment: Object.entries(process.env).map(([name, value]) => `${name}=${value}`),
    descriptors: [new DiskFile(0), output(1), stderr, disk],
    treeHeight: MAX_TREE_HEIGHT,
    resolve: (path) => (existsSync(path) ? realpathSync(path).replaceAll(sep, "/") : undefined),
    lock: (path, waits) => disk.lock(path, waits),
    graphviz: (dot, engine, format) => ask({ kind: "layout", dot, engine, format }) as Layout,
    withinSeconds,
  });
} catch (error) {
  const { status, message } = describeCrash(error);
  stderr.fd_write(Buffer.from(message));
  process.exitCode = status;
}
process.exit();
