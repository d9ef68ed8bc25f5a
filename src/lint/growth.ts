import type { DiceOptions } from "../answer/options.js";
import { componentsFrom } from "../exact/components.js";
import { LEAST, MOST } from "../language/limits.js";
import type { NamedOf } from "../language/syntax.js";
import { slotNamed, variablesOf } from "../lower/symbols.js";
import { count, not, read } from "../program/build.js";
import { FATE, type Variable } from "../program/program.js";
import { eachStep } from "../program/walk.js";
import { upTo } from "../text/lists.js";
import { exploreAll, type LintCase, nextStates, rollSample } from "./case.js";
import type { LintDetail, LintFinding } from "./finding.js";

const SAMPLE = { souls: 8_192, lives: 240 };

/** Those of `states` that can grow, or fall, for as long as a soul lives. */
export async function findGrowth(
  lintCase: LintCase,
  states: NamedOf<"state">[],
  options: DiceOptions,
): Promise<Map<NamedOf<"state">, LintFinding>> {
  const open = new Set<Variable>();
  eachStep(lintCase.program.life, (step) => {
    const [low, high] = step.do === "set" ? step.value.range : [0, 0];
    if (step.do === "set" && (low < LEAST / 2 || high > MOST / 2)) open.add(step.variable);
  });
  const found = new Map<NamedOf<"state">, LintFinding>();
  const remark = (state: NamedOf<"state">, detail: LintDetail, basis: LintFinding["basis"]) =>
    found.set(state, {
      detail,
      place: state.name.place,
      severity: "remark",
      kind: "growth",
      basis,
      cases: [lintCase.name],
    });

  const doubtful: [NamedOf<"state">, Variable][] = [];
  for (const state of states) {
    const variable = variablesOf(slotNamed(lintCase.lowered.symbols, state.name.key)).find((item) => open.has(item));
    const direction = variable === undefined ? 0 : provedDirection(lintCase, variable);
    if (direction === undefined) doubtful.push([state, variable!]);
    else if (direction !== 0) remark(state, { code: "unbounded", direction: direction > 0 ? "up" : "down" }, "proved");
  }
  if (doubtful.length === 0) return found;

  const whole = lintCase.lowered.program;
  const rules =
    lintCase.memberAlone(
      doubtful.map(([, variable]) => variable),
      whole,
    ) ?? whole;
  const program = {
    ...rules,
    after: [...rules.after, ...doubtful.map(([, variable], index) => count(index, not(read(FATE)), [read(variable)]))],
  };
  const { run } = await rollSample(
    { program, lives: SAMPLE.lives, byLife: doubtful.map(() => true) },
    SAMPLE.souls,
    options,
  );
  doubtful.forEach(([state], index) => {
    // The farthest from 0 seen in each quarter of the run.
    const reach = [0, 0, 0, 0];
    run.counts[index]!.each((life, [value]) => {
      const quarter = Math.floor((4 * (life - 1)) / SAMPLE.lives);
      if (Math.abs(value!) > Math.abs(reach[quarter]!)) reach[quarter] = value!;
    });
    const [early, middle, , late] = reach.map(Math.abs) as [number, number, number, number];
    if (middle > 1.1 * early && late > 1.1 * middle)
      remark(state, { code: "still-growing", reached: reach[3]!, lives: SAMPLE.lives }, "sampled");
  });
  return found;
}

/** 1 or -1 for a total that some round trip only adds to or takes from; 0 for a state that is bounded. */
function provedDirection(lintCase: LintCase, variable: Variable): number | undefined {
  const sliced = lintCase.smallSlice([variable]);
  if (!sliced.running.includes(variable))
    return exploreAll(lintCase.chain(sliced, [variable]), lintCase.effort.states) ? 0 : undefined;
  const chain = lintCase.chain(sliced, [], [variable]);
  const isWhole = exploreAll(chain, lintCase.effort.states);
  for (const sign of [1, -1]) {
    const moves = (state: number) => {
      const edges = chain.isExplored(state) ? chain.next(state) : undefined;
      return Array.from(edges?.outcomes ?? [], (outcome, edge) => ({
        to: chain.stateOf[outcome]!,
        gain: sign * edges!.gains[0]![edge]!,
      })).filter(({ to, gain }) => to >= 0 && gain >= 0);
    };
    for (const component of componentsFrom(upTo(chain.size), (state) => moves(state).map(({ to }) => to))) {
      const inside = new Set(component);
      if (component.some((state) => moves(state).some(({ to, gain }) => gain > 0 && inside.has(to)))) return sign;
    }
  }
  const isStill = (component: number[], inside = new Set(component)) =>
    component.every((state) =>
      chain
        .next(state)
        .outcomes.every(
          (outcome, edge) => !inside.has(chain.stateOf[outcome]!) || chain.next(state).gains[0]![edge] === 0,
        ),
    );
  return isWhole &&
    componentsFrom(upTo(chain.size), (state) => nextStates(chain, state)).every((component) => isStill(component))
    ? 0
    : undefined;
}
