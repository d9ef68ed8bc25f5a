import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

// A remark at the end of a line, which is not part of its text.

export interface Aside {
  line: number;
  text: string;
}

export const setAsides = StateEffect.define<Aside[]>();

export const asides = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, changes, state: { doc } }) {
    const given = effects.find((effect) => effect.is(setAsides))?.value.filter(({ line }) => line <= doc.lines);
    const markOf = ({ line, text }: Aside) =>
      Decoration.line({ attributes: { "data-aside": text } }).range(doc.line(line).from);
    return given ? Decoration.set(given.map(markOf), true) : marks.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
