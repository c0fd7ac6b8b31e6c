// Highlighting and completion. Ite's come from the TextMate grammar that editors/ has for VS Code,
// so a new keyword is written down once.
import { completeAnyWord, completeFromList, ifNotIn } from "@codemirror/autocomplete";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import grammar from "../../editors/vscode/ite.tmLanguage.json";

interface Rule {
  name?: string;
  match?: string;
  begin?: string;
  end?: string;
}

/** From the start of a TextMate scope to CodeMirror's tag. The first that fits counts. */
const TAGS = Object.entries({
  comment: "comment",
  string: "string",
  constant: "literal",
  "keyword.operator": "operator",
  keyword: "keyword",
  storage: "keyword",
  variable: "keyword",
  support: "macroName",
  invalid: "invalid",
});

function languageOf(rules: Rule[]): StreamLanguage<unknown> {
  const sticky = (pattern: string) => new RegExp(pattern.replace("\\A", "^"), "y");
  const compiled = rules.map(({ name = "", match, begin, end }) => ({
    tag: TAGS.find(([scope]) => name.startsWith(scope))?.[1] ?? null,
    start: sticky(match ?? begin!),
    rest: end && sticky(`(?:${name.startsWith("string") ? "\\\\.|" : ""}.)*?(?:${end})`),
  }));
  return StreamLanguage.define<{ depth: number; inside?: (typeof compiled)[0] }>({
    startState: () => ({ depth: 0 }),
    languageData: { commentTokens: { line: "//" }, indentOnInput: /^\s*\}$/ },
    token(stream, state) {
      const eat = (pattern: RegExp) => {
        pattern.lastIndex = stream.pos;
        const isThere = pattern.test(stream.string);
        if (isThere) stream.pos = pattern.lastIndex;
        return isThere;
      };
      const rule = state.inside ?? compiled.find(({ start }) => eat(start));
      if (!rule) {
        state.depth += Number(stream.peek() === "{") - Number(stream.peek() === "}");
        eat(/[\p{L}\p{N}_]+|[^]/uy);
        return null;
      }
      state.inside = rule.rest && !eat(rule.rest) ? rule : undefined;
      if (state.inside) stream.skipToEnd();
      return rule.tag;
    },
    indent: ({ depth }, text, { unit }) => Math.max(0, depth - Number(/^\s*\}/.test(text))) * unit,
  });
}

const RULES: Rule[] = grammar.patterns;
const WORDS = RULES.flatMap(({ match }) => match?.match(/\\b\(([a-z_|]+)\)/)?.[1].split("|") ?? []);
const ite = languageOf(RULES);

export const ITE = [
  ite,
  ...[completeFromList(WORDS), completeAnyWord].map((source) =>
    ite.data.of({ autocomplete: ifNotIn(["comment", "string"], source) }),
  ),
];

export const DOT = languageOf([
  ...RULES.filter(({ name }) => /^(comment|string|constant.numeric)/.test(name ?? "")),
  { name: "keyword", match: "\\b(digraph|graph|subgraph|node|edge)\\b" },
]);

export const SHEET = languageOf(RULES.filter(({ name }) => name?.startsWith("comment")));

export const COLOURS = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.comment, color: "var(--faint)" },
    { tag: tags.string, color: "var(--string)" },
    { tag: tags.literal, color: "var(--literal)" },
    { tag: tags.keyword, color: "var(--keyword)", fontWeight: "600" },
    { tag: tags.macroName, color: "var(--value)" },
    { tag: tags.invalid, color: "var(--alarm)" },
  ]),
);
