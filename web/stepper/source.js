// The program's text. Columns count characters, so it is held as an array of those, and a place in
// it is an offset into that array.
"use strict";

/** @typedef {[number, number, number, number]} SourceRange Line and column of its start and end. */
/** @typedef {{from: number, to: number}} Span */
/** @typedef {Span & {className: string}} Mark */

/** Two words are keywords only before these. @type {Record<string, string>} */
const ONLY_BEFORE = {
  static: String.raw`(?=\s+(?:var|func)\b)`,
  interface: String.raw`(?=\s+(?!in\b)[\w\P{ASCII}])`,
};

/** @param {string[]} words */
function tokenPattern(words) {
  const keywords = words.map((word) => word + (ONLY_BEFORE[word] ?? ""));
  const kinds = [
    String.raw`(?<comment>//[^\r\n]*|/\*[^]*?\*/|^#![^\r\n]*)`,
    String.raw`(?<string>"(?:[^"\\]|\\.)*")`,
    String.raw`(?<literal>\d[\w.]*|(?:true|false|nil)(?![\w\P{ASCII}]))`,
    String.raw`(?<keyword>(?:${keywords.join("|")})(?![\w\P{ASCII}]))`,
    String.raw`(?<plain>[\w\P{ASCII}]+|\s+|[^])`,
  ];
  return new RegExp(kinds.join("|"), "gu");
}

const TOKEN_KINDS = ["plain", "comment", "string", "literal", "keyword"];

class SourceText {
  /** @param {string} text @param {string[]} keywords */
  constructor(text, keywords) {
    const normal = text.replace(/\r\n?/g, "\n");
    this.characters = Array.from(normal);
    this.lineStarts = [0];
    this.characters.forEach((character, offset) => {
      if (character === "\n") this.lineStarts.push(offset + 1);
    });
    if (!normal.endsWith("\n")) this.lineStarts.push(this.characters.length + 1);
    this.lineCount = this.lineStarts.length - 1;
    this.longestLine = this.lineStarts.reduce(
      (most, start, i) => Math.max(most, (this.lineStarts[i + 1] ?? 0) - start),
      0,
    );

    this.tokenKinds = new Uint8Array(this.characters.length);
    let offset = 0;
    for (const match of normal.matchAll(tokenPattern(keywords))) {
      const kind = TOKEN_KINDS.findIndex((name) => match.groups?.[name]);
      this.tokenKinds.fill(kind, offset, (offset += Array.from(match[0]).length));
    }
  }

  /** @param {SourceRange} range @returns {Span} */
  span([line, column, endLine, endColumn]) {
    return {
      from: this.lineStarts[line - 1] + column - 1,
      to: this.lineStarts[endLine - 1] + endColumn - 1,
    };
  }

  /** @param {number} line @returns {Span} */
  lineSpan(line) {
    return { from: this.lineStarts[line - 1], to: this.lineStarts[line] - 1 };
  }

  /** On one line. A long text keeps its start and its end. @param {SourceRange} range */
  quote(range, longest = 40) {
    const { from, to } = this.span(range);
    /** @param {number} start @param {number} end */
    const piece = (start, end) => this.characters.slice(start, end).join("");
    const half = Math.floor(longest / 2);
    const text =
      to - from > longest
        ? `${piece(from, from + half)}…${piece(to - half + 1, to)}`
        : piece(from, to);
    return text.replace(/\s*[\n\t]\s*/g, " ");
  }

  /**
   * The text as coloured spans. Each knows its offset, and lies wholly inside or outside each mark.
   * @param {Span} span @param {Mark[]} marks
   */
  paint({ from, to }, marks = []) {
    const painted = document.createDocumentFragment();
    const edges = new Set(marks.flatMap((mark) => [mark.from, mark.to]));
    for (let start = from, end; start < to; start = end) {
      const kind = this.tokenKinds[start];
      for (end = start + 1; end < to && this.tokenKinds[end] === kind && !edges.has(end);) end++;
      const around = marks.filter((mark) => mark.from <= start && start < mark.to);
      const classNames = [TOKEN_KINDS[kind], ...around.map((mark) => mark.className)];
      const piece = make("span", classNames.join(" "), this.characters.slice(start, end).join(""));
      piece.dataset.offset = String(start);
      painted.append(piece);
    }
    return painted;
  }
}
