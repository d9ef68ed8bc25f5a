import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { looksLikeTable } from "../../import/recognise.js";
import type { Place } from "../../language/diagnostic.js";
import type { RulesInfo, Problem, Reached } from "../engine/jobs.js";
import { complete } from "./complete.js";
import { rulesLanguage } from "./highlight.js";
import { margin, setMargin } from "./margin.js";

interface Listeners {
  onEdit: (text: string) => void;
  onTable: (text: string, pasteAsText: () => void) => void;
}

/** CodeMirror must count lines as the parser does. */
const withPlainBreaks = (text: string) => text.replace(/^\ufeff/, "").replace(/\r\n|[\r\u2028\u2029]/g, "\n");

/** The rules editor. */
export class Editor {
  names: RulesInfo["names"] = [];
  private readonly view: EditorView;
  private isSetting = false;

  constructor(parent: HTMLElement, text: string, { onEdit, onTable }: Listeners) {
    const paste = (event: ClipboardEvent, view: EditorView) => {
      const pasted = event.clipboardData?.getData("text/plain") ?? "";
      if (!looksLikeTable(pasted)) return false;
      onTable(pasted, () => view.dispatch(view.state.replaceSelection(withPlainBreaks(pasted))));
      return true;
    };
    this.view = new EditorView({
      parent,
      doc: withPlainBreaks(text),
      extensions: [
        lineNumbers(),
        margin,
        rulesLanguage,
        history(),
        highlightActiveLine(),
        highlightSpecialChars(),
        highlightSelectionMatches(),
        bracketMatching(),
        closeBrackets(),
        autocompletion({ override: [(context) => complete(context, this.names)], icons: false }),
        keymap.of([
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
          ...searchKeymap,
          ...lintKeymap,
          { key: "Tab", run: acceptCompletion },
          indentWithTab,
        ]),
        EditorState.tabSize.of(2),
        EditorView.lineWrapping,
        // Room for the list of problems, which would otherwise rise over the line being typed.
        EditorView.scrollMargins.of(({ dom }) => ({ bottom: Math.min(100, dom.clientHeight / 3) })),
        EditorView.clipboardInputFilter.of(withPlainBreaks),
        EditorView.contentAttributes.of({ "aria-label": "Rules. To leave, press Escape and then Tab.", tabindex: "0" }),
        EditorView.domEventHandlers({ paste }),
        EditorView.updateListener.of(({ docChanged, view }) => {
          // The page answers by updating this editor, which must wait until the present update is over.
          if (docChanged && !this.isSetting) queueMicrotask(() => onEdit(view.state.doc.toString()));
        }),
      ],
    });
  }

  /** Takes text that was changed from outside. It can be undone like any edit. */
  setText(given: string): void {
    const [old, text] = [this.view.state.doc.toString(), withPlainBreaks(given)];
    if (text === old) return;
    let from = 0;
    while (from < old.length && old[from] === text[from]) from++;
    this.isSetting = true;
    this.view.dispatch({
      changes: { from, to: old.length, insert: text.slice(from) },
      selection: { anchor: text.length },
      scrollIntoView: true,
    });
    this.isSetting = false;
  }

  setProblems(problems: Problem[]): void {
    const marks = problems.map(({ place, severity, message, hint, details = [] }) => ({
      from: this.offsetOf(place!),
      to: this.offsetOf({ line: place!.line, column: place!.column + place!.length }),
      severity,
      message: [message, hint, ...details].filter(Boolean).join("\n"),
    }));
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  setMargin(found: Reached[]): void {
    this.view.dispatch({ effects: setMargin.of(found) });
  }

  goTo(place: Pick<Place, "line" | "column">): void {
    const anchor = this.offsetOf(place);
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.view.focus();
  }

  destroy(): void {
    this.view.destroy();
  }

  private offsetOf({ line, column }: Pick<Place, "line" | "column">): number {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.min(line, doc.lines));
    return Math.min(to, from + column - 1);
  }
}
