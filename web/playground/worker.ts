// The thread on which `ite` and Graphviz run, so that the page stays alive whatever they do.
import { loadIte, type Result } from "../wasm/ite.ts";
import type { Request } from "./engine.ts";

onmessage = async ({ data: module }: MessageEvent<WebAssembly.Module>) => {
  const ite = await loadIte(module);

  async function answer(request: Request): Promise<Result> {
    if (!("dot" in request)) return ite.run(request);
    const layout = await ite.graphviz(request.dot, "dot", "svg");
    return "output" in layout
      ? { status: 0, stdout: layout.output, stderr: "", files: {} }
      : { status: 3, stdout: "", stderr: layout.problem, files: {} };
  }

  onmessage = async ({ data }: MessageEvent<Request>) => postMessage(await answer(data));
  postMessage("ready");
};
