import { useState } from "preact/hooks";
import { LIMITS } from "../../language/limits.js";
import type { Outline } from "../../system/outline.js";
import { useShared } from "../page/context.js";
import { Count, Entry, Pick } from "../page/widgets.js";
import { type Form, formFor, questionFrom, subjectOf, subjectsFor } from "./phrase.js";

const STATISTICS = [
  ["chance", "The chance of"],
  ["mean", "The average of"],
  ["median", "The median of"],
  ["distribution", "The spread of"],
] as const;
const TESTS = [
  [">=", "being at least"],
  ["==", "being exactly"],
  ["<=", "being at most"],
] as const;
const AMONG = [
  ["all", "among all souls"],
  ["alive", "among the living"],
] as const;
const WHEN = [
  ["after", "after"],
  ["ever", "in the long run"],
] as const;

interface Props {
  question: string;
  onBuild: (question: string) => void;
  /** A goal needs one number. */
  needsNumber?: boolean;
}

function Sentence({ question, onBuild, needsNumber, outline }: Props & { outline: Outline }) {
  const { notebook } = useShared();
  const [form, setForm] = useState(() => formFor(outline, notebook.lives));
  const built = questionFrom(form, outline);
  const [isOpen, setOpen] = useState(built === question);
  const set = (changes: Partial<Form>) => {
    setForm({ ...form, ...changes });
    onBuild(questionFrom({ ...form, ...changes }, outline));
  };
  const { expression, holds, isPassing } = subjectOf(form, outline);
  const subjects = subjectsFor(form, outline).map((one) => [one.expression, one.label] as const);
  const when = isPassing ? "after" : form.when;
  return (
    <details class="builder" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Build it from menus</summary>
      <div class="sentence">
        <Pick
          label="What to find"
          value={form.statistic}
          options={STATISTICS.slice(0, needsNumber ? -1 : undefined)}
          onPick={(statistic) => set({ statistic })}
        />
        <Pick label="Of what" value={expression} options={subjects} onPick={(subject) => set({ subject })} />
        {form.statistic === "chance" && holds === "number" && (
          <>
            <Pick label="Comparison" value={form.test} options={TESTS} onPick={(test) => set({ test })} />
            <Entry label="Amount" value={form.amount} onEnter={(amount) => set({ amount })} />
          </>
        )}
        <Pick label="Among whom" value={form.among} options={AMONG} onPick={(among) => set({ among })} />
        <Pick
          label="When"
          value={when}
          options={WHEN.slice(0, isPassing ? 1 : 2)}
          onPick={(one) => set({ when: one })}
        />
        {when === "after" && (
          <span>
            <Count
              label="Number of lives"
              value={form.lives}
              least={1}
              most={LIMITS.lives}
              onEnter={(lives) => set({ lives })}
            />{" "}
            {form.lives === 1 ? "life" : "lives"}
          </span>
        )}
        {built !== question && <button onClick={() => onBuild(built)}>Ask this instead</button>}
      </div>
    </details>
  );
}

/** A form that writes a question, for those who do not know the syntax. */
export function Builder(props: Props) {
  const { checked } = useShared();
  return checked ? <Sentence {...props} outline={checked.outline} /> : null;
}
