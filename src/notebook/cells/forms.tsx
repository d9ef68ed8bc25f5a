import { termsOf } from "../../text/words.js";
import type { Cell, CellOf } from "../notebook.js";
import { isSame } from "../page/choices.js";
import { useShared } from "../page/context.js";
import { Count, Entry, Pick, Tick } from "../page/widgets.js";
import { Builder } from "./builder.js";
import { claimFor } from "./phrase.js";

// What the reader fills in, for each kind of cell.

interface Props<One> {
  cell: One;
  edit: (changes: Partial<One>) => void;
}

function Line({
  label,
  value,
  hint,
  onType,
}: {
  label: string;
  value: string;
  hint: string;
  onType: (text: string) => void;
}) {
  return (
    <input
      class="line"
      aria-label={label}
      value={value}
      placeholder={hint}
      spellcheck={false}
      autocapitalize="off"
      autocomplete="off"
      onInput={({ currentTarget }) => onType(currentTarget.value)}
    />
  );
}

function Asking({ question, onAsk }: { question: string; onAsk: (question: string) => void }) {
  return (
    <>
      <Line label="Question" value={question} hint="chance(alive) after 3" onType={onAsk} />
      <Builder question={question} onBuild={onAsk} />
    </>
  );
}

type Over = CellOf<"sweep">["over"];

/** The settings to move, each over its own list or over values typed here. */
function Moving({ over, onMove }: { over: Over; onMove: (over: Over) => void }) {
  const settings = useShared().checked?.outline.settings ?? [];
  const free = settings.filter(({ name }) => !over.some((one) => isSame(one.name, name)));
  return (
    <>
      {over.map(({ name, values }, at) => {
        const own = settings.find((one) => isSame(one.name, name));
        const options = [[name, own?.label ?? name] as const, ...free.map((one) => [one.name, one.label] as const)];
        const offers = own?.offers ?? [];
        const hint = offers.length > 6 ? `${offers[0]}, ${offers[1]}, … ${offers.at(-1)}` : offers.join(", ");
        return (
          <div class="sentence">
            {at === 0 ? "Move" : "and"}
            <Pick
              label="Setting to move"
              value={name}
              options={options}
              onPick={(one) => onMove(over.with(at, { name: one, values: "" }))}
            />
            over
            <Line
              label={`Values of ${name}`}
              value={values}
              hint={hint || "such as 0..10 or d6, d8"}
              onType={(text) => onMove(over.with(at, { name, values: text }))}
            />
            <button class="icon" aria-label={`Stop moving ${name}`} onClick={() => onMove(over.toSpliced(at, 1))}>
              ×
            </button>
          </div>
        );
      })}
      {free.length > 0 && (
        <button class="link" onClick={() => onMove([...over, { name: free[0]!.name, values: "" }])}>
          Move {over.length > 0 ? "another" : "a"} setting
        </button>
      )}
    </>
  );
}

function Goals({ cell: { goals, over }, edit }: Props<CellOf<"tune">>) {
  return (
    <>
      {goals.map((goal, at) => {
        const [, question = goal, claim = "50%"] = /^(.*)\sis\s(.*)$/i.exec(goal) ?? [];
        const set = (text: string) => edit({ goals: goals.with(at, text) });
        return (
          <>
            <div class="sentence">
              <Line label="Goal" value={goal} hint="chance(alive) after 3 is 50%" onType={set} />
              {goals.length > 1 && (
                <button
                  class="icon"
                  aria-label="Drop this goal"
                  onClick={() => edit({ goals: goals.toSpliced(at, 1) })}
                >
                  ×
                </button>
              )}
            </div>
            <Builder
              question={question}
              onBuild={(built) => set(`${built} is ${claimFor(built, claim)}`)}
              needsNumber
            />
          </>
        );
      })}
      <p class="note">
        End a goal with <code>is 50%</code> for the nearest, or with <code>is under 10%</code>, <code>is over 2</code>,{" "}
        <code>is between 2 and 3</code> or <code>is lowest</code>.{" "}
        <button class="link" onClick={() => edit({ goals: [...goals, ""] })}>
          Add a goal
        </button>
      </p>
      <Moving over={over} onMove={(some) => edit({ over: some })} />
    </>
  );
}

function Telling({ cell: { until, seed }, edit }: Props<CellOf<"story">>) {
  const outline = useShared().checked?.outline;
  const { fates = [], marks = [] } = outline ?? {};
  const { trial } = termsOf(outline ?? {});
  const known = [
    ["", `Any ${trial}`] as const,
    ...[...fates, ...marks].map(({ name, label }) => [name, label] as const),
  ];
  const options = known.some(([name]) => name === until)
    ? known
    : [...known, [until, "A condition of your own"] as const];
  return (
    <div class="sentence">
      <Pick label={`Which ${trial}`} value={until} options={options} onPick={(one) => edit({ until: one })} />
      <Line label="Condition" value={until} hint="or a condition: lives > 5" onType={(one) => edit({ until: one })} />
      <span>
        Seed{" "}
        <Count
          label="Seed of this story"
          value={seed}
          least={0}
          most={Number.MAX_SAFE_INTEGER}
          onEnter={(one) => edit({ seed: one })}
        />
      </span>
      <button onClick={() => edit({ seed: (seed + 1) % Number.MAX_SAFE_INTEGER })}>Another {trial}</button>
    </div>
  );
}

function Questioning({ cell: { question, byLife, variants }, edit }: Props<CellOf<"question">>) {
  const outline = useShared().checked?.outline;
  const all = outline?.variants ?? [];
  const { life } = termsOf(outline ?? {});
  const others = (name: string) => variants!.filter((one) => !isSame(one, name));
  return (
    <>
      <Asking question={question} onAsk={(typed) => edit({ question: typed })} />
      <Tick isOn={byLife} onTick={(isOn) => edit({ byLife: isOn })}>
        Chart it {life} by {life}
      </Tick>
      {(variants || all.length > 0) && (
        <Tick isOn={!!variants} onTick={(isOn) => edit({ variants: isOn ? all.map(({ name }) => name) : undefined })}>
          Draw it across variants
        </Tick>
      )}
      {variants && (
        <fieldset class="across" aria-label="Variants to draw">
          {all.map(({ name, label }) => (
            <Tick
              isOn={others(name).length < variants.length}
              onTick={(isOn) => edit({ variants: isOn ? [...variants, name] : others(name) })}
            >
              {label}
            </Tick>
          ))}
        </fieldset>
      )}
    </>
  );
}

const SIDES = [
  ["exactly", "each result"],
  ["atLeast", "at least"],
  ["atMost", "at most"],
] as const;

function Rolling({ cell: { rolls, side }, edit }: Props<CellOf<"dice">>) {
  return (
    <div class="sentence">
      <Line label="Rolls" value={rolls} hint="2d6; d12; 3d6kh2" onType={(typed) => edit({ rolls: typed })} />
      <Pick label="Chance of" value={side} options={SIDES} onPick={(one) => edit({ side: one })} />
    </div>
  );
}

const SEEKING = [
  ["lowest", "As low as can be"],
  ["highest", "As high as can be"],
] as const;

function Aiming({ cell: { aim }, edit }: Props<CellOf<"play">>) {
  const [, word = "lowest", question = aim] = /^\s*(highest|lowest)\s+(.*)$/i.exec(aim) ?? [];
  const seeks = word.toLowerCase() as "lowest" | "highest";
  return (
    <>
      <div class="sentence">
        <Line label="Aim" value={aim} hint="lowest chance(dead) after 3" onType={(typed) => edit({ aim: typed })} />
        <Pick label="Which way" value={seeks} options={SEEKING} onPick={(one) => edit({ aim: `${one} ${question}` })} />
      </div>
      <Builder question={question} onBuild={(built) => edit({ aim: `${seeks} ${built}` })} needsNumber />
    </>
  );
}

function Printing({ cell: { collapse, question, die, keepRare }, edit }: Props<CellOf<"table">>) {
  return (
    <>
      <Tick isOn={collapse} onTick={(isOn) => edit({ collapse: isOn, name: "" })}>
        Turn the whole process into one roll
      </Tick>
      {collapse && (
        <div class="sentence">
          <Entry label="Die" value={die} onEnter={(typed) => edit({ die: typed || "d100" })} /> for
          <Line
            label="What it is for"
            value={question}
            hint="the fates, or distribution(level)"
            onType={(typed) => edit({ question: typed })}
          />
          <Tick isOn={keepRare} onTick={(isOn) => edit({ keepRare: isOn })}>
            Keep rare outcomes through a second roll
          </Tick>
        </div>
      )}
    </>
  );
}

function fieldsOf(cell: Cell, edit: Props<Cell>["edit"]) {
  switch (cell.kind) {
    case "question":
      return <Questioning cell={cell} edit={edit} />;
    case "sweep":
      return (
        <>
          <Asking question={cell.question} onAsk={(question) => edit({ question })} />
          <Moving over={cell.over} onMove={(over) => edit({ over })} />
        </>
      );
    case "tune":
      return <Goals cell={cell} edit={edit} />;
    case "story":
      return <Telling cell={cell} edit={edit} />;
    case "dice":
      return <Rolling cell={cell} edit={edit} />;
    case "play":
      return <Aiming cell={cell} edit={edit} />;
    case "table":
      return <Printing cell={cell} edit={edit} />;
    default:
      return undefined;
  }
}

export function CellForm({ cell, edit }: Props<Cell>) {
  const fields = fieldsOf(cell, edit);
  return fields ? <div class="form">{fields}</div> : null;
}
