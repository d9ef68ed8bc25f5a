import { LIMITS } from "../../language/limits.js";
import { type Bounded, END_LABEL, FATE, type Fault, LIVES, type StepOf, type Variable } from "../../program/program.js";
import { escapesOf } from "../../program/walk.js";
import { get } from "./code.js";
import { NONE, type Vector } from "./lanes.js";
import { ListAccess } from "./list-access.js";
import { type Queued, throughQueue } from "./queue.js";
import { hintsOf, homeDepths } from "./shape.js";
import type { StepEmitter } from "./steps.js";
import type { Sweep } from "./sweep.js";

// What goes into a queue for a block or a loop, and what is made of what comes back.

type Queueable = StepOf<"block" | "loop", Bounded>;

/** Keys beside those of variables: the soul's place in the state, and how it came out. */
const [STATE_PLACE, WAY_OUT] = [-2, -3];
/** Vector turns in one call, of loops within a loop that has a queue. They stand in for the limit on each soul's. */
const MOST_QUEUED_TURNS = 100_000_000;

function newTurnCount({ code, shop }: Sweep): number {
  const address = shop.memory.reserve(4);
  code.do(`(i32.store (i32.const ${address}) (i32.const 0))`);
  return address;
}

/** Counts a turn of any loop within a loop that has a queue. */
export function countTurn(sweep: Sweep, turnsAt: number, fault: Fault, mask: Vector): void {
  const address = `(i32.const ${turnsAt})`;
  sweep.code.do(`(i32.store ${address} (i32.add (i32.load ${address}) (i32.const 1)))`);
  sweep.failPast(`(i32.load ${address})`, MOST_QUEUED_TURNS, fault, mask);
}

/** Emits the steps of a queue, or one turn of its loop. `numbered` are the ways out that the caller must be told of. */
function runQueued(
  emitter: StepEmitter,
  step: Queueable,
  numbered: number[],
  round: string,
): ReturnType<Queued["run"]> {
  const { lanes, present, values, left, around } = emitter;
  const escapes = escapesOf([step]);
  values.set(LIVES, lanes.raw("splat", get("$life")));
  for (const label of step.do === "block" ? [...escapes, step.label] : escapes) left.set(label, NONE);
  if (step.do === "loop") {
    around.sweep.failPast(get(round), LIMITS.loopTurns, step.fault, present);
    countTurn(around.sweep, around.turnsAt!, step.fault, present);
  }
  emitter.list(step.body, present);
  emitter.testFaults();
  const ways = numbered.map((label, way) => lanes.select(left.get(label)!, lanes.constant(way + 1), NONE));
  const way = ways.reduce((sum, one) => lanes.add(sum, one), NONE);
  return {
    values: (key) => (key === WAY_OUT ? way : (values.get(key) ?? NONE)),
    again: step.do === "loop" ? emitter.without(present, escapes) : NONE,
  };
}

/** Runs a block, or a loop without a count, for the lanes of the mask alone. */
export function emitQueued(emitter: StepEmitter, step: Queueable, mask: Vector): void {
  const { lanes, left, around } = emitter;
  const { sweep, lists, liveness } = around;
  emitter.testFaults();
  const isOwn = (variable: Variable) => variable !== LIVES && !lists?.state.items.has(variable);
  const vectorsOf = (variables: Variable[]) => new Map(variables.map((variable) => [variable, emitter.read(variable)]));
  const { reads, writes, usesAny } = liveness.of(step);
  const escapes = escapesOf([step]);
  const labels = escapes.filter((label) => label !== END_LABEL);
  // The way that is left when no other was taken needs no number.
  const numbered = step.do === "loop" ? labels.slice(1) : labels;
  const inputs = vectorsOf(reads.filter((variable) => isOwn(variable) && variable !== FATE));
  if (lists && usesAny(lists.state.items)) inputs.set(STATE_PLACE, lists.places());
  const written = [...writes.filter(isOwn), ...(escapes.includes(END_LABEL) ? [FATE] : [])];
  const outputs = vectorsOf(written);
  if (numbered.length > 0) outputs.set(WAY_OUT, NONE);
  const turnsAt = around.turnsAt ?? (step.do === "loop" ? newTurnCount(sweep) : undefined);

  const run: Queued["run"] = (inner, given, present, round) => {
    const homes = homeDepths(step.body);
    for (const variable of [...given.keys(), ...written]) homes.set(variable, -1);
    const place = given.get(STATE_PLACE);
    const places = () => inner.lanes.select(present, place!, inner.lanes.constant(lists!.state.spare));
    const access = place && new ListAccess(inner.lanes, lists!.state, places);
    const within = emitter.another({ sweep: inner, homes, liveness, lists: access, count: () => {}, turnsAt }, present);
    for (const [variable, vector] of given) within.values.set(variable, vector);
    return runQueued(within, step, numbered, round);
  };
  const results = throughQueue(sweep, mask, {
    inputs,
    outputs,
    share: hintsOf(step).share!,
    isLoop: step.do === "loop",
    run,
  });

  lists?.forget();
  for (const variable of written) emitter.values.set(variable, results.get(variable)!);
  if (written.includes(FATE)) left.set(END_LABEL, lanes.mask(results.get(FATE)!));
  const leave = (label: number, leaving: Vector) => left.set(label, lanes.or(left.get(label)!, leaving));
  numbered.forEach((label, way) => leave(label, lanes.compare("eq", results.get(WAY_OUT)!, lanes.constant(way + 1))));
  for (const label of labels.filter((one) => !numbered.includes(one)))
    leave(
      label,
      emitter.without(
        mask,
        escapes.filter((other) => other !== label),
      ),
    );
}
