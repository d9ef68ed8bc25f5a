import { useState } from "preact/hooks";
import { counting } from "../../text/words.js";
import type { Notebook } from "../notebook.js";
import { useShared } from "./context.js";
import { deleted, discard, erase, type Kept, restore, sayWhen, titleOf } from "./shelf.js";
import { type Closing, Dialog } from "./widgets.js";

const linesOf = ({ rules, variants, settings, cells, lives }: Notebook) => [
  ...rules.split("\n").map((line) => line.trim()),
  ...variants.map((name) => `@${name}`),
  ...settings.map((one) => one.join(" = ")),
  ...cells.map((cell) => ("text" in cell ? cell.text : "question" in cell ? cell.question : "")),
  counting(cells.length, "cell"),
  counting(lives, "life", "lives"),
];

/** When it was changed, and what tells it from the others of its title. */
export function sayKept(kept: Kept, all: Kept[]): string {
  const title = titleOf(kept.notebook);
  const twins = all.filter(({ id, notebook }) => id !== kept.id && titleOf(notebook) === title).slice(0, 8);
  const others = twins.map(({ notebook }) => new Set(linesOf(notebook)));
  const lines = twins.length > 0 ? linesOf(kept.notebook).filter(Boolean) : [];
  const own =
    lines.find((line) => others.every((other) => !other.has(line))) ?? lines.find((line) => !others[0]!.has(line));
  return [sayWhen(kept.stamp), kept.isFork && "from a second tab", own && `has “${own.slice(0, 60)}”`]
    .filter(Boolean)
    .join(", ");
}

export function ShelfDialog({ onClose }: Closing) {
  const { session } = useShared();
  const [trouble, setTrouble] = useState("");
  const [all, bin] = [session.keeper.all(), deleted()];
  const isUnkept = (id: string) => session.keeper.unkept.some((one) => one.id === id);
  const report = (isDone: boolean) => {
    setTrouble(isDone ? "" : "The browser’s storage would not take that.");
    // There may now be room for what storage refused.
    session.keeper.hold([]);
    session.onChange();
  };
  const eraseAsked = ({ id, notebook }: Kept) => {
    if (confirm(`Erase “${titleOf(notebook)}” from this browser for good?`)) erase(id);
    report(true);
  };
  return (
    <Dialog title="Your notebooks" onClose={onClose}>
      <p>These are kept in this browser only. Save a notebook as a page to keep it for good.</p>
      <ul class="shelf">
        {all.map((kept) => (
          <li key={kept.id}>
            <button class="link" onClick={() => session.reopen(kept.notebook, kept.id)}>
              {titleOf(kept.notebook)}
            </button>
            <small>{sayKept(kept, all)}</small>
            <button disabled={kept.id === session.id || isUnkept(kept.id)} onClick={() => report(discard(kept.id))}>
              {isUnkept(kept.id) ? "Not kept" : kept.id === session.id ? "Open now" : "Delete"}
            </button>
          </li>
        ))}
      </ul>
      <p role="alert">{trouble}</p>
      {bin.length > 0 && <h3>Deleted</h3>}
      <ul class="shelf bin">
        {bin.map((kept) => (
          <li key={kept.id}>
            <span>{titleOf(kept.notebook)}</span>
            <small>{sayKept(kept, [...all, ...bin])}</small>
            <button onClick={() => report(restore(kept.id))}>Restore</button>
            <button onClick={() => eraseAsked(kept)}>Erase</button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
