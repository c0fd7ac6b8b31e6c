// A CodeMirror editor that shows Ite's messages, and can light a span of its text.
import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { COLOURS } from "./language.ts";
import type { Span } from "./places.ts";

export interface Listener {
  edited(text: string): void;
  /** The mouse or the cursor is at this offset now, or has left. */
  pointed?(offset: number | undefined): void;
}

const light = StateEffect.define<Span | undefined>();
const LIT = Decoration.mark({ class: "lit" });
const litSpan = StateField.define({
  create: () => Decoration.none,
  update(marks, { effects, docChanged }) {
    for (const effect of effects) {
      if (!effect.is(light)) continue;
      const span = effect.value;
      return Decoration.set(span && span.to > span.from ? LIT.range(span.from, span.to) : []);
    }
    return docChanged ? Decoration.none : marks;
  },
  provide: (field) => EditorView.decorations.from(field),
});

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;

  constructor(parent: HTMLElement, label: string, language: Extension, listener: Listener) {
    this.extensions = [
      language,
      COLOURS,
      litSpan,
      lineNumbers(),
      EditorView.lineWrapping,
      history(),
      bracketMatching(),
      indentOnInput(),
      indentUnit.of("    "),
      // No completion is chosen until an arrow key chooses one, so that Enter starts a line.
      autocompletion({ icons: false, selectOnOpen: false }),
      keymap.of([{ key: "Tab", run: acceptCompletion }, indentWithTab]),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged, selectionSet, state, view }) => {
        if (docChanged) listener.edited(state.doc.toString());
        else if (selectionSet && view.hasFocus) listener.pointed?.(state.selection.main.head);
      }),
      EditorView.domEventObservers({
        mousemove: (event) => listener.pointed?.(this.characterAt(event)),
        // `mouseleave` would come after the `pointerover` of a pane, and put its light out.
        pointerleave: ({ pointerType }) => pointerType === "mouse" && listener.pointed?.(undefined),
      }),
    ];
    this.view = new EditorView({ parent, extensions: this.extensions });
  }

  /** CodeMirror finds the nearest gap between characters, even from far beyond a line's end. */
  private characterAt({ clientX: x, clientY: y }: MouseEvent): number | undefined {
    const gap = this.view.posAtCoords({ x, y });
    if (gap === null) return undefined;
    return [gap, Math.max(0, gap - 1)].find((offset) => {
      const box = this.view.coordsForChar(offset);
      return box && box.left <= x && x <= box.right;
    });
  }

  get doc(): Text {
    return this.view.state.doc;
  }

  /** Undo must not bring another program's text into this one, so the history starts anew. */
  open(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
  }

  /** As if the user had typed it, so that it can be undone. */
  replace(text: string): void {
    this.view.dispatch({ changes: { from: 0, to: this.doc.length, insert: text } });
    this.view.focus();
  }

  light(span: Span | undefined): void {
    this.view.dispatch({ effects: light.of(span) });
  }

  reveal({ from }: Span): void {
    this.view.dispatch({ effects: EditorView.scrollIntoView(from, { yMargin: 40 }) });
  }

  goTo(span: Span): void {
    this.view.dispatch({ selection: { anchor: span.from }, scrollIntoView: true });
    this.view.focus();
  }

  showProblems(problems: Diagnostic[]): void {
    this.view.dispatch(setDiagnostics(this.view.state, problems));
  }
}
