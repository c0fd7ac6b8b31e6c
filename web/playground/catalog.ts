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
  /** The options that each command takes, without their dashes. */
  options: Record<string, string[]>;
  collectors: string[];
  analyses: string[];
  analysesWithRounds: string[];
  analysesWithTrees: string[];
  examples: Example[];
  welcome: string;
}

declare const CATALOG: Catalog;
export const catalog = CATALOG;
