// The thread in which Graphviz runs, so that it can be stopped. Only a command that draws starts it.
import { parentPort } from "node:worker_threads";
import { type Graphviz, loadGraphviz } from "../graphviz.ts";
import type { LayoutRequest } from "./command.ts";

let graphviz: Graphviz | undefined;

parentPort?.on("message", async ({ dot, engine, format }: LayoutRequest) => {
  if (!graphviz || graphviz.isBroken) graphviz = await loadGraphviz();
  parentPort?.postMessage(graphviz.layOut(dot, engine, format));
});
