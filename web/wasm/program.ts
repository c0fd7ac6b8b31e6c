// One run of ite.wasm. The program sees its arguments and files through WASI, and asks for the rest
// through the imports that host/imports.h declares. A `System` supplies both: from memory in ite.ts,
// and from the machine in node/command.ts.
import { type Fd, WASI, WASIProcExit, wasi } from "@bjorn3/browser_wasi_shim";
import type { Layout } from "./graphviz.ts";

export interface System {
  args: string[];
  environment: string[];
  /** Standard input, output and error, and the folder that is asked for every path. */
  descriptors: [Fd, Fd, Fd, Fd];
  /** The deepest syntax tree that the parser is to accept. */
  treeHeight: number;
  /** The path without links, or undefined if there is no such file. */
  resolve(path: string): string | undefined;
  /** As `host_lock` in host/imports.h. */
  lock(path: string, waits: boolean): number;
  graphviz(dot: string, engine: string, format: string): Layout;
  /** Gives undefined if `work` had to be stopped. Without this, a job has no time limit. */
  withinSeconds?(seconds: number, work: () => number): number | undefined;
}

interface Exports {
  memory: WebAssembly.Memory;
  __stack_pointer: WebAssembly.Global;
  _start(): void;
  runJob(jobs: number, index: number): void;
}

export const MAX_TREE_HEIGHT = 10000;

// These are as in base/graphviz.h and host/imports.h.
const GRAPHVIZ_ENDS = ["done", "missing", "timed out", "refused"];
const JOB_TIMED_OUT = -1;
const JOB_CRASHED = -2;

const PAGE_BYTES = 65536;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Firefox throws an InternalError, and the other engines a RangeError. */
export function isStackOverflow(error: unknown): boolean {
  return error instanceof Error && /call stack|too much recursion/i.test(error.message);
}

/** The exit status and the message for a run that threw. */
export function describeCrash(error: unknown): { status: number; message: string } {
  return isStackOverflow(error)
    ? { status: 4, message: "ite: error: this is nested too deeply for this machine's stack\n" }
    : { status: 70, message: `ite: error: Ite itself has failed (${String(error)})\n` };
}

/** What a folder must say of itself, or access() and open() would refuse everything in it. */
export function folderWithAllRights(): { ret: number; fdstat: wasi.Fdstat } {
  const fdstat = new wasi.Fdstat(wasi.FILETYPE_DIRECTORY, 0);
  fdstat.fs_rights_base = fdstat.fs_rights_inherited = (1n << 64n) - 1n;
  return { ret: 0, fdstat };
}

type Imports = Record<string, (...values: never[]) => unknown>;

/** JavaScript gets an address above 2 GiB as a negative number. */
function withUnsignedArguments(imports: Imports): WebAssembly.ModuleImports {
  const unsigned = (value: unknown) => (typeof value === "number" ? value >>> 0 : value) as never;
  return Object.fromEntries(
    Object.entries(imports).map(([name, call]) => [
      name,
      (...values: unknown[]) => call(...values.map(unsigned)),
    ]),
  );
}

function exitStatusOf(work: () => void): number {
  try {
    work();
    return 0;
  } catch (error) {
    if (error instanceof WASIProcExit) return error.code;
    throw error;
  }
}

class Process {
  readonly exports: Exports;
  private answer: Uint8Array = new Uint8Array();

  constructor(
    private readonly module: WebAssembly.Module,
    private readonly system: System,
  ) {
    const args = ["ite", ...system.args];
    const shim = new WASI(args, system.environment, [...system.descriptors], { debug: false });
    // The shim would count the characters of the arguments, not their bytes.
    shim.wasiImport.args_sizes_get = (count: number, size: number) => {
      const memory = new DataView(this.exports.memory.buffer);
      memory.setUint32(count, args.length, true);
      memory.setUint32(size, encoder.encode(args.join(" ")).length + 1, true);
      return 0;
    };
    const instance = new WebAssembly.Instance(module, {
      wasi_snapshot_preview1: withUnsignedArguments(shim.wasiImport),
      ite: withUnsignedArguments(this.imports()),
    });
    this.exports = instance.exports as unknown as Exports;
    shim.inst = { exports: this.exports };
  }

  private bytes(address: number, length?: number): Uint8Array {
    return new Uint8Array(this.exports.memory.buffer, address, length);
  }

  private string(address: number): string {
    return decoder.decode(this.bytes(address, this.bytes(address).indexOf(0)));
  }

  private imports(): Imports {
    return {
      answerLength: () => this.answer.length,
      copyAnswer: (address: number) => this.bytes(address).set(this.answer),
      treeHeight: () => this.system.treeHeight,
      resolve: (path: number) => {
        const resolved = this.system.resolve(this.string(path));
        this.answer = encoder.encode(resolved);
        return resolved !== undefined;
      },
      lock: (path: number, waits: number) => this.system.lock(this.string(path), waits !== 0),
      graphviz: (dot: number, length: number, engine: number, format: number) => {
        const text = decoder.decode(this.bytes(dot, length));
        const layout = this.system.graphviz(text, this.string(engine), this.string(format));
        this.answer = encoder.encode("output" in layout ? layout.output : layout.problem);
        return GRAPHVIZ_ENDS.indexOf("output" in layout ? "done" : layout.end);
      },
      fork: (jobs: number, index: number, seconds: number) => this.fork(jobs, index, seconds),
      reply: (address: number, length: number) => {
        this.answer = this.bytes(address, length).slice();
      },
    };
  }

  /** The stack lies first in memory and grows downwards, so all that is in use lies above its top. */
  private copy(): Process {
    const child = new Process(this.module, this.system);
    const { memory, __stack_pointer: stackPointer } = child.exports;
    memory.grow((this.exports.memory.buffer.byteLength - memory.buffer.byteLength) / PAGE_BYTES);
    const top = this.exports.__stack_pointer.value as number;
    child.bytes(top).set(this.bytes(top));
    stackPointer.value = top;
    return child;
  }

  private fork(jobs: number, index: number, seconds: number): number {
    const child = this.copy();
    const work = () => exitStatusOf(() => child.exports.runJob(jobs, index));
    this.answer = new Uint8Array();
    try {
      const { withinSeconds } = this.system;
      const status = seconds && withinSeconds ? withinSeconds(seconds, work) : work();
      if (status === 0) this.answer = child.answer;
      return status ?? JOB_TIMED_OUT;
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) return JOB_CRASHED;
      throw error;
    }
  }
}

/** Gives the exit status. It throws if the program crashes, or the engine's stack overflows. */
export function runProgram(module: WebAssembly.Module, system: System): number {
  return exitStatusOf(() => new Process(module, system).exports._start());
}
