// What build.js learns from the program and from examples/, so that no list is kept twice.

export interface Example {
  /** Under examples/. */
  path: string;
  title: string;
  topic: string;
  text: string;
  /** The words of the command that its opening comment suggests, and what that command reads. */
  suggestion: string[];
  input: string;
}

export interface Catalog {
  /** The options that each command takes, without their dashes, and the choices of each. */
  options: Record<string, Record<string, string[]>>;
  /** What an exercise can be asked to have. */
  features: string[];
  passes: string[];
  analyses: string[];
  analysesWithRounds: string[];
  analysesWithTrees: string[];
  examples: Example[];
  welcome: string;
}

declare const CATALOG: Catalog;
export const catalog = CATALOG;

export function takes(command: string, option: string): boolean {
  return catalog.options[command]?.[option] !== undefined;
}
