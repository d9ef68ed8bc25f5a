import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Diagnostic } from "../../language/diagnostic.js";
import { counting, sayLives, termsOf } from "../../text/words.js";
import { Editor } from "../editor/editor.js";
import type { Problem } from "../engine/jobs.js";
import { scenarioOf } from "../notebook.js";
import { isInEditor, useShared } from "./context.js";
import { download } from "./files.js";
import { openTable } from "./opening.js";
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

interface Props {
  errors: Diagnostic[];
  isReadable: boolean;
  onEditor: (editor: Editor) => void;
}

export function RulesPane({ errors, isReadable, onEditor }: Props) {
  const { notebook, session, checked, change, blame } = useShared();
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
      onTable: (text, pasteAsText) => openTable(session, text, { file: "Pasted table", pasteAsText }),
    });
    onEditor(editor.current);
    return () => editor.current.destroy();
  }, []);
  useLayoutEffect(() => editor.current.setText(rules), [rules]);
  useLayoutEffect(() => void (editor.current.names = checked?.names ?? []), [checked]);
  useLayoutEffect(() => editor.current.setProblems(problems.filter((one) => isInEditor(one, notebook))), [problems]);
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
            <li>
              Carries <code>{base.file}</code>, to extend.{" "}
              <button
                class="link"
                onClick={() =>
                  download(base.file.replace(/(?:\.rules)?$/i, ".rules"), base.text, "application/octet-stream")
                }
              >
                Save it
              </button>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
