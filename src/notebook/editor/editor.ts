import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  moveCompletionSelection,
} from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyField,
  historyKeymap,
  indentWithTab,
  isolateHistory,
} from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { Place } from "../../language/diagnostic.js";
import type { RulesInfo, Problem, Reached } from "../engine/jobs.js";
import { complete } from "./complete.js";
import { rulesLanguage } from "./highlight.js";
import { margin, setMargin } from "./margin.js";
import { type Aside, asides, setAsides } from "./asides.js";

interface Listeners {
  onEdit: (text: string) => void;
  /** Comes after the paste is made. `before` is the text without it. */
  onPaste: (pasted: { text: string; html: string; before: string }) => void;
}

/** CodeMirror must count lines as the parser does. */
const withPlainBreaks = (text: string) => text.replace(/^\ufeff/, "").replace(/\r\n|[\r\u2028\u2029]/g, "\n");

/** The undo history of each text that an editor was closed on, for when that notebook is opened again. */
const histories = new Map<string, unknown>();
const MOST_HISTORIES = 8;
const FIELDS = { history: historyField };

/** Tab takes the first completion, unless another was picked. Enter takes only one that was picked. */
const completeWord = (view: EditorView) =>
  acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view));

/** The rules editor. */
export class Editor {
  names: RulesInfo["names"] = [];
  private readonly view: EditorView;
  private isSetting = false;

  private readonly resizing = new ResizeObserver(() => this.view.requestMeasure());

  constructor(parent: HTMLElement, text: string, { onEdit, onPaste }: Listeners) {
    const paste = ({ clipboardData }: ClipboardEvent, { state }: EditorView) => {
      const [plain = "", html = ""] = ["text/plain", "text/html"].map((type) => clipboardData?.getData(type));
      setTimeout(() => onPaste({ text: plain, html, before: state.doc.toString() }));
      return false;
    };
    const doc = withPlainBreaks(text);
    const config = {
      doc,
      extensions: [
        lineNumbers(),
        margin,
        asides,
        rulesLanguage,
        history(),
        highlightActiveLine(),
        highlightSpecialChars(),
        highlightSelectionMatches(),
        bracketMatching(),
        closeBrackets(),
        autocompletion({ override: [(context) => complete(context, this.names)], icons: false, selectOnOpen: false }),
        keymap.of([
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
          ...searchKeymap,
          ...lintKeymap,
          { key: "Tab", run: completeWord },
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
    };
    const state = histories.has(doc)
      ? EditorState.fromJSON(histories.get(doc), config, FIELDS)
      : EditorState.create(config);
    this.view = new EditorView({ parent, state });
    // A wider margin wraps the lines anew, and CodeMirror watches only its own outer size.
    this.resizing.observe(this.view.contentDOM);
  }

  /** Long rules open on what happens, which comes after all that they declare. */
  showRule(): void {
    if (this.view.hasFocus || this.view.scrollDOM.scrollTop > 0) return;
    const text = this.view.state.doc.toString();
    const rule = /^(?:rebirth|adventure) *:.*(?:\n+[ \t].*){0,12}/im.exec(text);
    if (rule) this.view.dispatch({ effects: EditorView.scrollIntoView(rule.index + rule[0].length, { y: "nearest" }) });
  }

  /** Takes text that was changed from outside. It can be undone like any edit. */
  setText(given: string): void {
    const [old, text] = [this.view.state.doc.toString(), withPlainBreaks(given)];
    if (text === old) return;
    let [from, same] = [0, 0];
    while (from < old.length && old[from] === text[from]) from++;
    while (same < Math.min(old.length, text.length) - from && old.at(-1 - same) === text.at(-1 - same)) same++;
    this.isSetting = true;
    this.view.dispatch({
      changes: { from, to: old.length - same, insert: text.slice(from, text.length - same) },
      selection: { anchor: text.length - same },
      annotations: isolateHistory.of("full"),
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

  setAsides(some: Aside[]): void {
    this.view.dispatch({ effects: setAsides.of(some) });
  }

  goTo(place: Pick<Place, "line" | "column">): void {
    const anchor = this.offsetOf(place);
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.view.focus();
  }

  destroy(): void {
    const { state } = this.view;
    if (histories.set(state.doc.toString(), state.toJSON(FIELDS)).size > MOST_HISTORIES)
      histories.delete(histories.keys().next().value!);
    this.resizing.disconnect();
    this.view.destroy();
  }

  private offsetOf({ line, column }: Pick<Place, "line" | "column">): number {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.min(line, doc.lines));
    return Math.min(to, from + column - 1);
  }
}
