#!/usr/bin/env node
// The `ite` command under Node. The program runs in a thread of its own, since only there can it
// have a stack that holds the deepest tree. It never pauses by itself, so this thread stays free to
// hear Ctrl-C, and to serve the requests that Node cannot answer at once.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { MessageChannel, Worker, type WorkerOptions } from "node:worker_threads";
import type { Layout } from "../graphviz.ts";
import type { CommandData, Request } from "./command.ts";

const STACK_MEGABYTES = 256;
const GRAPHVIZ_SECONDS = 30;

/** Without `stdout` and `stderr`, Node would take hold of ours and make them non-blocking. */
function startThread(file: string, options: WorkerOptions = {}): Worker {
  const resourceLimits = { stackSizeMb: STACK_MEGABYTES };
  return new Worker(join(__dirname, file), {
    resourceLimits,
    stdout: true,
    stderr: true,
    ...options,
  });
}

let graphviz: Worker | undefined;

function layOut(request: Request): Promise<Layout> {
  const thread = (graphviz ??= startThread("layout.js"));
  thread.postMessage(request);
  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      void thread.terminate();
      graphviz = undefined;
      const problem = `Graphviz did not finish within its limit of ${GRAPHVIZ_SECONDS} seconds`;
      resolve({ end: "timed out", problem });
    }, GRAPHVIZ_SECONDS * 1000);
    thread.once("message", (layout: Layout) => {
      clearTimeout(timer);
      resolve(layout);
    });
  });
}

/** A result is written to a draft, which is renamed when it is whole. */
const drafts: string[] = [];

function removeDrafts(): void {
  for (const draft of drafts.splice(0)) rmSync(draft, { force: true, recursive: true });
}

function noteDraft(path: string): void {
  if (drafts.push(path) > 1) return;
  process.on("exit", removeDrafts);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(signal, () => {
      removeDrafts();
      process.kill(process.pid, signal);
    });
  }
}

async function serve(request: Request): Promise<unknown> {
  switch (request.kind) {
    case "layout":
      return layOut(request);
    case "draft":
      return noteDraft(request.path);
    case "show":
      return new Promise((resolve) => process[request.stream].write(request.bytes, resolve));
  }
}

/** Ite parts a path at `/`, which Windows takes as well. After `--` come the program's own words. */
function withForwardSlashes(args: string[]): string[] {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  return args.map((word, index) => (index < end ? word.replaceAll("\\", "/") : word));
}

const args = process.argv.slice(2);
const { port1: requests, port2: port } = new MessageChannel();
const workerData: CommandData = {
  args: process.platform === "win32" ? withForwardSlashes(args) : args,
  port,
  isAnswered: new Int32Array(new SharedArrayBuffer(4)),
};
requests.on("message", async (request: Request) => {
  requests.postMessage(await serve(request));
  Atomics.store(workerData.isAnswered, 0, 1);
  Atomics.notify(workerData.isAnswered, 0);
});
startThread("command.js", { workerData, transferList: [port] }).on("exit", process.exit);
