import type { Claim } from "../language/syntax.js";
import type { Range } from "../program/program.js";
import { type Answer, BELOW_ONE, provedBounds, TIE } from "./answer.js";

export type Verdict = "holds" | "fails" | "undecided";

const MARGINS = { exact: 1e-9, simulated: 0.001 };

/** A chance's margins shrink towards 0 and 1, so that those mean impossible and certain. */
const roomOf = (value: number, { statistic }: Answer) =>
  statistic === "chance" ? Math.min(value, 1 - value) : Infinity;

/** The default margin of an `is` claim. */
export function marginFor(value: number, answer: Answer, method = answer.method): number {
  const scale = method === "exact" || answer.statistic === "chance" ? 1 : Math.max(1, Math.abs(value));
  return Math.min(MARGINS[method] * scale, roomOf(value, answer) / 10);
}

/** The values that meet a claim, both ends included. */
export function allowedBy(claim: Claim, answer: Answer): Range {
  const tie = (value: number) => {
    const room = roomOf(value, answer);
    return room === 0
      ? 0
      : (answer.method === "exact" ? TIE * Math.min(1, 2 * room) : 0) + Number.EPSILON * Math.abs(value);
  };
  const next = (value: number) => Math.max(tie(value), Math.abs(value) * (Number.EPSILON / 2), Number.MIN_VALUE);
  switch (claim.kind) {
    case "under":
      return [-Infinity, claim.value - next(claim.value)];
    case "over":
      return [claim.value + next(claim.value), Infinity];
    case "between":
      return [claim.low - tie(claim.low), claim.high + tie(claim.high)];
    case "is": {
      const margin = claim.within ?? marginFor(claim.value, answer);
      const reach = margin + (margin > 0 || answer.method === "exact" ? tie(claim.value) : 0);
      return [claim.value - reach, claim.value + reach];
    }
  }
}

/** A claim holds when all that is proved to hold the answer meets it, and fails when none of that does. */
export function judge(claim: Claim, answer: Answer): Verdict {
  const { cause, infinite, isNeither } = answer;
  if (infinite) return claim.kind === (infinite === "above" ? "over" : "under") ? "holds" : "fails";
  if (cause?.code === "cannot-hold") return "fails";
  const [least, most] = allowedBy(claim, answer);
  let [low, high] = provedBounds(answer);
  if (isNeither) [low, high] = [Math.max(low, Number.MIN_VALUE), Math.min(high, BELOW_ONE)];
  if (least <= low && high <= most) return "holds";
  return high < least || low > most ? "fails" : "undecided";
}

/** Whether it claims that something is impossible or certain, which dice can refute but never confirm. */
export const isAbsolute = (claim: Claim, { statistic }: Answer): boolean =>
  statistic === "chance" && claim.kind === "is" && !claim.within && (claim.value === 0 || claim.value === 1);

/** A claim that compares two answers, as a claim about this number. */
export const claimAt = (claim: Claim, value: Answer["value"]): Claim => ({ ...claim, value: value ?? 0 }) as Claim;

/** The verdict on a claim whose `value` is another answer. It holds or fails only if it would for anything that the other may be. */
export function judgeAgainst(claim: Claim, answer: Answer, other: Answer): Verdict {
  if ([answer, other].some(({ cause }) => cause?.code === "cannot-hold")) return "fails";
  if (answer.infinite && answer.infinite === other.infinite) return "undecided";
  if (answer.infinite || other.infinite) {
    const [known, side] = answer.infinite ? [other, answer.infinite === "above"] : [answer, other.infinite === "below"];
    if (!known.infinite && !provedBounds(known).every(Number.isFinite)) return "undecided";
    return claim.kind === (side ? "over" : "under") ? "holds" : "fails";
  }
  const judged = other.method === "simulated" ? { ...answer, method: other.method } : answer;
  const allowed = (value: number): Range => {
    if (Number.isFinite(value)) return allowedBy(claimAt(claim, value), judged);
    return [claim.kind === "under" ? -Infinity : value, claim.kind === "over" ? Infinity : value];
  };
  const [low, high] = provedBounds(answer);
  const [atLowest, atHighest] = provedBounds(other).map(allowed) as [Range, Range];
  if (atHighest[0] <= low && high <= atLowest[1] && Number.isFinite(claim.kind === "under" ? high : low))
    return "holds";
  return high < atLowest[0] || low > atHighest[1] ? "fails" : "undecided";
}
