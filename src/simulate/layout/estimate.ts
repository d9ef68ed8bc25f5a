import { sum } from "simple-statistics";
import type { Bounded, Step, StepOf, Value } from "../../program/program.js";
import { bodiesOf, operandsOf, sizeOf, someStep, valuesOf } from "../../program/walk.js";
import { upTo } from "../../text/lists.js";
import { asItemRead, asItemWrite } from "../kernel/lists.js";
import type { Liveness, Traffic } from "../kernel/liveness.js";
import { asLookup } from "../kernel/lookup.js";
import { RARE } from "../kernel/queue.js";
import { FLAT_CASES, type Way } from "../kernel/shape.js";
import { denseShape } from "../kernel/table.js";
import type { Profile } from "./profile.js";

// Every lane of a vector pays for a step that any of them needs, and a jump that goes now one way and now the other costs more
// still. So a branch is run for all, skipped when no lane takes it, or queued; and a loop has its first turns written out, and
// the rest run in place or queued. What each way would cost is estimated from a profile.

/** In operations on vectors. */
const COSTS = {
  step: 2,
  operation: 1.5,
  die: 9,
  /** More for a die that is not rolled ahead. */
  dieInPlace: 18,
  searchedKey: 200,
  gather: 100,
  jump: 4,
  wrongGuess: 70,
  queue: 25,
  packed: 3,
  /** For one soul's one variable. */
  copied: 2.2,
};
/** Written-out turns may come to this much in all. */
const MOST_PEELED = { turns: 12, size: 2_500 };

/** Where some steps are run. */
export interface Setting {
  /** The lanes that pass them in the profile, whether they are active or not. */
  slots: number;
  /** Nothing is queued within a jump. */
  mayQueue: boolean;
}

export interface Choice {
  way: Way | undefined;
  /** For one vector that comes to the branch or loop. */
  cost: number;
  /** For a loop: the turns that are written out. */
  peeled?: number;
}

interface Estimate {
  cost: number;
  /** The part of it that depends on its dice being rolled ahead. */
  saved: number;
}

const cheapest = (choices: Choice[]) => choices.reduce((best, choice) => (choice.cost < best.cost ? choice : best));

function operationsIn(value: Value): number {
  if (value.op === "const" || value.op === "read") return 0;
  if (asItemRead(value as Value<Bounded>)) return COSTS.gather;
  const own = value.op === "div" || value.op === "mod" ? 6 : value.op === "pick" ? 2 : 1;
  return operandsOf(value).reduce((total, operand) => total + operationsIn(operand), own * COSTS.operation);
}

/** Whether a step is a switch that the kernel does at one stroke, with no branch for each case. */
export function isOneStroke(step: Step): boolean {
  const bounded = step as StepOf<"switch", Bounded>;
  return step.do === "switch" && (asItemWrite(bounded) ?? asLookup(bounded)) !== undefined;
}

export const hasFlatCases = (step: Step): boolean => step.do !== "switch" || step.cases.length <= FLAT_CASES;

export class Estimator {
  /** Where nothing may be queued, and where it may. */
  private readonly estimates = [new Map<Step[], Estimate>(), new Map<Step[], Estimate>()];

  constructor(
    private readonly profile: Profile | undefined,
    private readonly liveness: Liveness,
    readonly lanes: number,
  ) {}

  /** How often the steps were begun. A little is added, since what was not seen can still happen. */
  entries(steps: Step[]): number {
    return (this.profile?.entries.get(steps) ?? 0) + 0.2;
  }

  /** The chance that some lane of a vector needs what each does with this chance. */
  anyLane(share: number): number {
    return 1 - (1 - Math.min(1, share)) ** this.lanes;
  }

  /** For each turn, the share of the `slots` that begin it. */
  sharesOf(loop: Step, slots: number): number[] {
    const counts = this.profile?.turns.get(loop) ?? [];
    let going = sum(counts);
    return counts.map((over) => (going -= over) / slots).slice(0, -1);
  }

  private estimate(steps: Step[], mayQueue: boolean): Estimate {
    const known = this.estimates[Number(mayQueue)]!;
    if (!known.has(steps)) {
      const parts = steps.map((step) => this.estimateStep(step, { slots: Math.max(1, this.entries(steps)), mayQueue }));
      known.set(steps, { cost: sum(parts.map(({ cost }) => cost)), saved: sum(parts.map(({ saved }) => saved)) });
    }
    return known.get(steps)!;
  }

  /** What the steps cost behind a jump. */
  private costInJump(steps: Step[]): number {
    const { cost, saved } = this.estimate(steps, false);
    return cost + saved;
  }

  private estimateStep(step: Step, { slots, mayQueue }: Setting): Estimate {
    const own = COSTS.step + sum(valuesOf(step).map(operationsIn));
    if (step.do === "roll") {
      const dice = Math.min(20, (step.count as Value<Bounded>).range[1]);
      const isAhead = step.count.op === "const" && step.faces.op === "const";
      const cost = own + COSTS.die + 4 * dice + (isAhead ? 0 : COSTS.dieInPlace + (dice > 5 ? COSTS.wrongGuess : 0));
      return { cost, saved: isAhead ? COSTS.dieInPlace : 0 };
    }
    if (step.do === "lookup") {
      const { length } = step.keys;
      return {
        cost: denseShape(step.table, length) ? COSTS.gather + 4 * length : COSTS.searchedKey * length,
        saved: 0,
      };
    }
    if (isOneStroke(step)) return { cost: own + COSTS.gather, saved: 0 };
    if (step.do === "block") return this.estimate(step.body, mayQueue);
    if (step.do === "loop") return { cost: own + this.loopChoice(step, { slots, mayQueue }).cost, saved: 0 };
    const bodies = bodiesOf(step).filter((body) => body.length > 0);
    const choices = bodies.map((body) =>
      this.branchChoice(body, step, { slots, mayQueue: mayQueue && hasFlatCases(step) }),
    );
    const saved = bodies.map((body, at) => (choices[at]!.way ? 0 : this.estimate(body, mayQueue).saved));
    return { cost: own + sum(choices.map(({ cost }) => COSTS.step + cost)), saved: sum(saved) };
  }

  /** What a queue costs a vector of the caller, of which `share` is queued, beyond the work itself. */
  private queueCost({ reads, writes }: Traffic, share: number): number {
    const fetched = share < RARE ? reads.filter((variable) => writes.includes(variable)).length : 0;
    const entering = COSTS.queue + COSTS.packed * (reads.length - fetched) + writes.length;
    return entering + share * (1 + fetched + writes.length) * COSTS.copied * this.lanes;
  }

  branchChoice(body: Step[], owner: Step, { slots, mayQueue }: Setting): Choice {
    const { cost } = this.estimate(body, mayQueue);
    const counts = someStep(body, (step) => step.do === "count");
    if (cost < 12 && !counts) return { way: undefined, cost };
    if (!this.profile) {
      // A soul ends only once, so a branch that ends it is rare.
      const isCostly =
        counts || someStep(body, (step) => step.do === "loop") || cost > (body.at(-1)?.do === "end" ? 16 : 60);
      return { way: isCostly ? "skipped" : undefined, cost };
    }
    const share = this.entries(body) / slots;
    const taken = this.anyLane(share);
    const skipping = COSTS.jump + taken * this.costInJump(body) + Math.min(taken, 1 - taken) * COSTS.wrongGuess;
    if (counts) return { way: "skipped", cost: skipping };
    const choices: Choice[] = [
      { way: undefined, cost },
      { way: "skipped", cost: skipping },
    ];
    if (mayQueue && cost > COSTS.queue && share < 0.7) {
      const traffic = this.liveness.ofBody(body, owner);
      const work = cost + traffic.reads.length + traffic.writes.length;
      choices.push({ way: "queued", cost: this.queueCost(traffic, share) + share * work });
    }
    return cheapest(choices);
  }

  loopChoice(loop: StepOf<"loop">, { slots, mayQueue }: Setting): Choice {
    const inJump = this.costInJump(loop.body);
    if (!this.profile) return { way: undefined, cost: 10 * inJump, peeled: 0 };
    const shares = this.sharesOf(loop, slots);
    const inPlace = (rest: number[]) => {
      const taken = [1, ...rest.map((share) => this.anyLane(share)), 0];
      const guesses = taken.slice(1).map((now, at) => Math.min(now, taken[at]! - now));
      return COSTS.jump + sum(taken.slice(1)) * (inJump + 2 * COSTS.jump) + COSTS.wrongGuess * sum(guesses);
    };
    if (!mayQueue) return { way: undefined, cost: inPlace(shares), peeled: 0 };

    const { cost } = this.estimate(loop.body, true);
    const traffic = this.liveness.of(loop);
    const turn = cost + 12 + COSTS.packed * (2 + traffic.reads.length + traffic.writes.length);
    const most = Math.min(MOST_PEELED.turns, shares.length, Math.floor(MOST_PEELED.size / sizeOf(loop.body)));
    const choices = upTo(1 + most).flatMap((peeled): Choice[] => {
      const rest = shares.slice(peeled);
      const first = peeled * (cost + COSTS.step);
      const queued = this.queueCost(traffic, rest[0] ?? 0) + sum(rest) * turn + 2 * rest.length;
      return [
        { way: undefined, cost: first + inPlace(rest), peeled },
        { way: "queued", cost: first + queued, peeled },
      ];
    });
    return cheapest(choices);
  }
}
