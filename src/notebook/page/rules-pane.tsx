import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Diagnostic } from "../../language/diagnostic.js";
import { counting, sayLives, termsOf } from "../../text/words.js";
import { Editor } from "../editor/editor.js";
import type { Problem } from "../engine/jobs.js";
import { type Scenario, scenarioOf } from "../notebook.js";
import { overriding } from "./choices.js";
import { atRows, isInEditor, PASTED, type Shared, useShared } from "./context.js";
import { downloadRules } from "./files.js";
import { start } from "./workers.js";
import { useJob } from "./use-job.js";
import { Complaint, Pick } from "./widgets.js";

/** The charts go first. Trying every variant and setting is slow, so it waits for a real pause. */
const WAIT_MS = { margin: 150, lint: 400, everyCase: 2_000 };

const keyOf = ({ place, message }: Diagnostic) => (place ? `${place.file}:${place.line}:${place.column}` : message);

/** Errors, and then whatever lint adds to them. Lint's telling of an error wins, since it says how likely it is. */
function useProblems(errors: Diagnostic[], isReadable: boolean): Problem[] {
  const { notebook } = useShared();
  const scenario = scenarioOf(notebook);
  const plain = { ...scenario, variants: [], settings: [] };
  const [quick, full] = [
    useJob(isReadable ? { kind: "lint", scenario, everyCase: false } : undefined, {
      lane: "chores",
      wait: WAIT_MS.lint,
    }),
    useJob(isReadable ? { kind: "lint", scenario: plain, everyCase: true } : undefined, {
      lane: "long",
      wait: WAIT_MS.everyCase,
    }),
  ].map(({ value = [], isStale }) => (isStale ? [] : value)) as [Problem[], Problem[]];
  // The full lint starts from the rules as written, so its numbers are not those of the sliders.
  const isPlain = scenario.variants.length + scenario.settings.length === 0;
  const asWritten = (one: Problem) => ({
    ...one,
    details: [...(one.details ?? []), "Found with the settings as the rules give them."],
  });
  const all: Problem[] = [
    ...quick.filter(({ severity }) => severity === "error"),
    ...errors.map((error) => ({ ...error, severity: "error" as const })),
    ...(isPlain ? [...full, ...quick] : [...quick, ...full.map(asWritten)]),
  ];
  const found = all.filter((one, index) => all.findIndex((other) => keyOf(other) === keyOf(one)) === index);
  return useMemo(() => found, [JSON.stringify(found)]);
}

/** A paste always pastes. If it leaves the rules broken and holds a roll table, importing that is offered. */
function offerImport(
  { session, offerTable }: Shared,
  { before, ...pasted }: { text: string; html: string; before: string },
): void {
  const { notebook, opened } = session;
  if (!/\n|<table/i.test(pasted.text.trim() + pasted.html)) return;
  start<"paste">("texts", { kind: "paste", scenario: scenarioOf(notebook), ...pasted }, ({ value }) => {
    if (value?.table === undefined || session.opened !== opened) return;
    const onImport = () => session.notebook.rules === notebook.rules && session.change({ rules: before });
    session.tell({
      text: "That looks like a roll table, which can be turned into rules of its own.",
      actions: [{ label: "Import it", act: () => offerTable({ text: value.table!, file: PASTED, onImport }) }],
    });
  });
}

function Carried({ base }: { base: Scenario["bases"][number] }) {
  const { session, change } = useShared();
  const remove = () => {
    const { bases } = session.notebook;
    const act = () => {
      change({ bases: session.notebook.bases.toSpliced(bases.indexOf(base), 0, base) });
      session.tell(undefined);
    };
    change({ bases: bases.filter((one) => one !== base) });
    session.tell({ text: `Removed ${base.file}.`, actions: [{ label: "Carry it again", act }] });
  };
  return (
    <li>
      Carries <code>{base.file}</code>, to extend.{" "}
      <button class="link" onClick={() => downloadRules(base.file, base.text)}>
        Save it
      </button>{" "}
      <button class="link" onClick={remove}>
        Remove it
      </button>
    </li>
  );
}

interface Props {
  errors: Diagnostic[];
  isReadable: boolean;
  onEditor: (editor: Editor) => void;
}

export function RulesPane({ errors, isReadable, onEditor }: Props) {
  const shared = useShared();
  const { notebook, checked, isChecking, change, blame } = shared;
  const { rules, lives, souls, seed, margin, bases } = notebook;
  const box = useRef<HTMLDivElement>(null);
  const editor = useRef<Editor>(undefined!);
  const problems = useProblems(errors, isReadable);
  const dice = { lives: margin === "first" ? 1 : lives, souls, seed, method: "auto" } as const;
  const reach = useJob(
    { kind: "reach", scenario: scenarioOf(notebook), dice },
    { lane: "chores", wait: WAIT_MS.margin },
  );

  useLayoutEffect(() => {
    editor.current = new Editor(box.current!, rules, {
      onEdit: (text) => change({ rules: text }),
      onPaste: (pasted) => offerImport(shared, pasted),
    });
    onEditor(editor.current);
    return () => editor.current.destroy();
  }, []);
  useLayoutEffect(() => editor.current.setText(rules), [rules]);
  // The editor has its true height only once the controls are there.
  useLayoutEffect(() => {
    if (checked) editor.current.showRule();
  }, [!checked]);
  useLayoutEffect(() => void (editor.current.names = checked?.names ?? []), [checked]);
  useLayoutEffect(
    () =>
      editor.current.setProblems(
        problems.map((one) => atRows(one, notebook)).filter((one) => isInEditor(one, notebook)),
      ),
    [problems],
  );
  useLayoutEffect(() => {
    if (!checked || isChecking || !isReadable) return;
    const asides = checked.declared.flatMap(({ name, line }) => {
      const over = line === undefined ? undefined : overriding(notebook, checked.outline, name);
      return over
        ? [
            {
              line: line!,
              text: `now ${over.value}, by ${over.variant ? `the variant ${over.variant.name}` : "its control"}`,
            },
          ]
        : [];
    });
    editor.current.setAsides(asides);
  }, [checked, isChecking, notebook.settings]);
  useLayoutEffect(() => blame("margin", reach.failure), [reach.failure]);
  useLayoutEffect(() => {
    if (reach.value && !reach.isStale) editor.current.setMargin(reach.value);
  }, [reach.value, reach.isStale]);

  const faults = problems.filter(({ severity }) => severity !== "info");
  const remarks = problems.filter(({ severity }) => severity === "info");
  const terms = termsOf(checked?.outline ?? {});
  const margins = [
    ["first", `in the first ${terms.life}`],
    ["all", `within ${sayLives(lives, terms)}`],
  ] as const;
  return (
    <section class="rules" aria-label="Rules">
      <div class="bar">
        <h2>Rules</h2>
        <span>
          Chance of each row{" "}
          <Pick label="Chance of each row" value={margin} options={margins} onPick={(one) => change({ margin: one })} />
        </span>
      </div>
      <div class="editor" ref={box} data-stale={reach.isStale} />
      {(problems.length > 0 || bases.length > 0) && (
        <ul class="problems" aria-label="Problems and remarks" tabIndex={0}>
          {faults.map((problem) => (
            <li class={problem.severity}>
              <Complaint diagnostic={problem} details={problem.details} />
            </li>
          ))}
          {remarks.length > 0 && (
            <li>
              <details>
                <summary>{counting(remarks.length, "remark")} on these rules</summary>
                {remarks.map((problem) => (
                  <Complaint diagnostic={problem} details={problem.details} />
                ))}
              </details>
            </li>
          )}
          {bases.map((base) => (
            <Carried base={base} />
          ))}
        </ul>
      )}
    </section>
  );
}
