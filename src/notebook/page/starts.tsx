import { useState } from "preact/hooks";
import { starterRules } from "../../import/starter.js";
import type { Library } from "../library.js";
import { type Draft, newNotebook } from "../notebook.js";
import { PASTED, type Shared, useShared } from "./context.js";
import { prefer, preference } from "./shelf.js";

// Ways to begin, by what the reader came to do.

/** Filled in by the bundler. */
declare const LIBRARY: Library;

export const library = LIBRARY;

const example = (name: string) => ({
  file: `${name}.rules`,
  rules: library.examples.find((one) => one.name === name)!.text,
});
const opening =
  (draft: Draft) =>
  ({ session }: Shared) =>
    session.open(newNotebook(draft));
const FATES = { id: 1, kind: "report", part: "fates" } as const;

const STARTS: Record<string, (shared: Shared) => void> = {
  "Some dice": opening({
    file: "dice.rules",
    rules:
      'system "Some dice"\n\n# Dice need no rules: type them into the cell.\n# Rules are for when one roll leads to another.\nrebirth:\n  record score = 4d6kh3 "Ability score"\n',
    lives: 1,
    cells: [{ id: 1, kind: "dice", rolls: "3d6; 4d6kh3" }],
  }),
  "Paste a table": ({ offerTable }) => offerTable({ text: "", file: PASTED }),
  "A death rule": opening({ rules: starterRules("My house rule") }),
  "A choice": opening({
    ...example("hero-points"),
    lives: 3,
    cells: [{ id: 2, kind: "play", aim: "lowest chance(dead) after 3" }, FATES],
  }),
  "A party": opening({ ...example("purse"), cells: [FATES, { id: 2, kind: "report", part: "states" }] }),
};

export function Starts({ class: look }: { class?: string }) {
  const shared = useShared();
  return Object.entries(STARTS).map(([label, begin]) => (
    <button class={look} onClick={() => begin(shared)}>
      {label}
    </button>
  ));
}

/** One line on what to try, until the reader dismisses it. */
export function Tip() {
  const { checked } = useShared();
  const [isShown, setShown] = useState(preference("tip") === undefined);
  const slider = checked?.outline.settings.find(({ offers }) => offers.length > 2);
  const dismiss = () => {
    prefer("tip", "seen");
    setShown(false);
  };
  return isShown ? (
    <aside class="tip" aria-label="Getting started">
      <p>
        <b>Try it:</b> {slider && `move “${slider.label}”, or `}change a number in the rules, and watch the odds follow.
        <br />
        Or start from <Starts class="link" />
      </p>
      <button class="icon" aria-label="Hide this tip" onClick={dismiss}>
        ×
      </button>
    </aside>
  ) : null;
}
