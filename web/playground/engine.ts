// Hands commands to the worker, one at a time. A command cannot be interrupted, so a worker that
// stays busy with one that nobody waits for any more is ended, and a new one takes its place.
import type { Command, Result } from "../wasm/ite.ts";

export type Request = Command | { dot: string };
export type { Result };

/** A new worker costs about this many milliseconds, so waiting as long for the old one is no loss. */
const PATIENCE = 300;

interface Job {
  request: Request;
  signal: AbortSignal;
  resolve(result: Result): void;
  reject(reason: unknown): void;
}

async function fetchProgram(): Promise<WebAssembly.Module> {
  if (location.protocol === "file:")
    throw new Error("a browser runs it only from a web server, such as that of `make serve`");
  // Streaming would need the host to know the media type of WebAssembly, and not all do.
  const response = await fetch("ite.wasm");
  if (!response.ok) throw new Error(`the server answered ${response.status} for ite.wasm`);
  return WebAssembly.compile(await response.arrayBuffer());
}

export class Engine {
  private readonly module = fetchProgram();
  private waiting: Job[] = [];
  private running?: Job;
  private worker?: Worker;
  private isReady = false;

  ask(request: Request, signal: AbortSignal): Promise<Result> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const job = { request, signal, resolve, reject };
      signal.addEventListener("abort", () => {
        reject(signal.reason);
        if (this.running === job) setTimeout(() => this.running === job && this.renew(), PATIENCE);
      });
      this.waiting.push(job);
      if (this.worker) this.proceed();
      else this.renew();
    });
  }

  private proceed(): void {
    if (!this.isReady || this.running) return;
    this.waiting = this.waiting.filter((job) => !job.signal.aborted);
    this.running = this.waiting.shift();
    if (this.running) this.worker!.postMessage(this.running.request);
  }

  private end(): void {
    this.worker?.terminate();
    this.worker = this.running = undefined;
    this.isReady = false;
  }

  private fail(reason: string): void {
    const error = new Error(`Ite could not start: ${reason}.`);
    for (const job of [this.running, ...this.waiting.splice(0)]) job?.reject(error);
    this.end();
  }

  private renew(): void {
    this.end();
    this.module.catch((error: Error) => this.fail(error.message));
    if (location.protocol === "file:") return;
    const worker = (this.worker = new Worker("worker.js"));
    worker.onerror = (event) => this.fail(event.message ?? "worker.js did not load");
    worker.onmessage = ({ data }: MessageEvent<Result>) => {
      this.running?.resolve(data);
      this.running = undefined;
      this.isReady = true;
      this.proceed();
    };
    this.module.then(
      (module) => worker.postMessage(module),
      () => {},
    );
  }
}
