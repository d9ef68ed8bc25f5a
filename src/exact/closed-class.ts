import { type Fraction, fraction, lowest, minus, plus, times, toNumber } from "../program/fraction.js";
import type { Chain } from "./chain.js";
import { isPeriodic } from "./components.js";
import { COSTS } from "./costs.js";
import type { Share } from "./distribution.js";
import { sumOf } from "./weights.js";

/** Where a weighted sum of the summed variables goes, for souls that never end. */
export type Trend<W> =
  | { kind: "rises" | "falls" | "wanders" }
  /** It depends only on the state: `meanIn` gives its mean among the souls there. */
  | { kind: "settles"; meanIn: (state: number) => W; potential: Map<number, Fraction> };

/** A net rate this small beside its parts may be only rounding. */
const CANCELLED = 1e-9;

/** States that a soul can neither leave nor end in. */
export class ClosedClass<W> {
  readonly isPeriodic: boolean;
  private readonly trends = new Map<string, Trend<W>>();

  /** For each state, `entering` are the souls that come into the class there, and `parts` its share of the long run. */
  constructor(
    private readonly chain: Chain<W>,
    private readonly states: number[],
    private readonly entering: Share<W>[],
    private readonly parts: W[],
  ) {
    this.isPeriodic = isPeriodic(states[0]!, (state) => this.movesFrom(state, []).map(({ to }) => to));
  }

  /** The trend of the summed variables, each times its slope. Those that cancel, as in `total(m) - lives`, settle. */
  trendOf(slopes: Fraction[]): Trend<W> {
    const key = slopes.map(({ top, bottom }) => `${top}/${bottom}`).join();
    if (!this.trends.has(key)) this.trends.set(key, this.settling(slopes) ?? this.drifting(slopes));
    return this.trends.get(key)!;
  }

  private movesFrom(state: number, slopes: Fraction[]): { to: number; chance: W; gain: Fraction }[] {
    const { chain } = this;
    const { outcomes, chances, gains } = chain.next(state);
    chain.context.budget.spend(COSTS.trendState + outcomes.length * (COSTS.trendEdge + COSTS.trendSum * slopes.length));
    return chances.map((chance, edge) => ({
      to: chain.stateOf[outcomes[edge]!]!,
      chance,
      gain: slopes.reduce((sum, slope, index) => plus(sum, times(slope, fraction(gains[index]![edge]!))), fraction(0)),
    }));
  }

  /** The sum settles if every round trip adds nothing: then each state has a potential, and each move adds the difference. */
  private settling(slopes: Fraction[]): Trend<W> | undefined {
    const { chain, states, entering } = this;
    const { weights } = chain.context;
    const isFlat = slopes.every(({ top }) => top === 0n);
    const potential = new Map([[states[0]!, fraction(0)]]);
    for (const [state, height] of potential) {
      // Given long enough, a roll that was cut comes up, and what it adds is not known.
      if (chain.next(state).cut > 0 && !isFlat) return undefined;
      for (const { to, gain } of this.movesFrom(state, isFlat ? [] : slopes)) {
        const reached = lowest(plus(height, gain));
        if (minus(potential.get(to) ?? reached, reached).top !== 0n) return undefined;
        potential.set(to, reached);
      }
    }
    const offsets = entering.flatMap(({ chance, sums }, at) => [
      ...sums.map((sum, index) => weights.times(sum, weights.of(slopes[index]!))),
      weights.times(chance, weights.of(minus(fraction(0), potential.get(states[at]!)!))),
    ]);
    const mass = sumOf(
      weights,
      entering.map(({ chance }) => chance),
    );
    const offset = weights.toNumber(mass) > 0 ? weights.over(sumOf(weights, offsets), mass) : weights.zero;
    return { kind: "settles", potential, meanIn: (state) => weights.add(offset, weights.of(potential.get(state)!)) };
  }

  /** By the ergodic theorem, the sum grows at the mean rate of the long run. */
  private drifting(slopes: Fraction[]): Trend<W> {
    const { chain } = this;
    const { weights } = chain.context;
    const widestGain = 2 ** 32 * slopes.reduce((sum, slope) => sum + Math.abs(toNumber(slope)), 0);
    let rate = 0;
    let doubt = 0;
    this.states.forEach((state, at) => {
      const part = weights.toNumber(this.parts[at]!);
      doubt += part * chain.next(state).cut * widestGain;
      for (const { chance, gain } of this.movesFrom(state, slopes)) {
        const term = part * weights.toNumber(chance) * toNumber(gain);
        rate += term;
        doubt += CANCELLED * Math.abs(term);
      }
    });
    return { kind: rate > doubt ? "rises" : rate < -doubt ? "falls" : "wanders" };
  }
}
