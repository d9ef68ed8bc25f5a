import { useState } from "preact/hooks";
import { LIMITS } from "../../language/limits.js";
import type { Outline } from "../../system/outline.js";
import { termsOf } from "../../text/words.js";
import { useShared } from "../page/context.js";
import { Count, Entry, Pick } from "../page/widgets.js";
import { type Form, formFor, formOf, questionFrom, subjectOf, subjectsFor } from "./phrase.js";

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

/** The menus hold nothing of their own: they are read from the question each time. */
function Sentence({ form, onBuild, needsNumber, outline }: Omit<Props, "question"> & { form: Form; outline: Outline }) {
  const set = (changes: Partial<Form>) => onBuild(questionFrom({ ...form, ...changes }, outline));
  const { expression, holds, isPassing } = subjectOf(form, outline);
  const subjects = subjectsFor(form, outline).map((one) => [one.expression, one.label] as const);
  const when = isPassing ? "after" : form.when;
  const terms = termsOf(outline);
  const among = [
    ["all", `among all ${terms.souls}`],
    ["alive", `among ${terms.theLiving}`],
  ] as const;
  return (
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
      <Pick label="Among whom" value={form.among} options={among} onPick={(one) => set({ among: one })} />
      <Pick label="When" value={when} options={WHEN.slice(0, isPassing ? 1 : 2)} onPick={(one) => set({ when: one })} />
      {when === "after" && (
        <span>
          <Count
            label={`Number of ${terms.lives}`}
            value={form.lives}
            least={1}
            most={LIMITS.lives}
            onEnter={(lives) => set({ lives })}
          />{" "}
          {form.lives === 1 ? terms.life : terms.lives}
        </span>
      )}
    </div>
  );
}

function Menus({ question, outline, ...props }: Props & { outline: Outline }) {
  const { lives } = useShared().notebook;
  const read = formOf(question, outline, lives);
  const form = props.needsNumber && read?.statistic === "distribution" ? undefined : read;
  const [isOpen, setOpen] = useState(form !== undefined || !question.trim());
  return (
    <details class="builder" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Build it from menus</summary>
      {form ? (
        <Sentence {...props} form={form} outline={outline} />
      ) : (
        <div class="sentence">
          {question.trim() && "The menus cannot say this question."}
          <button onClick={() => props.onBuild(questionFrom(formFor(outline, lives), outline))}>
            Start one from the menus
          </button>
        </div>
      )}
    </details>
  );
}

/** A form that writes a question, for those who do not know the syntax. */
export function Builder(props: Props) {
  const { checked } = useShared();
  return checked ? <Menus {...props} outline={checked.outline} /> : null;
}
