import { Solution } from "../solution.js";
import { visitsUnder } from "../visits.js";
import type { Action, Decision } from "./decision.js";
import { fitTree, leafFor, type Sample, type Tree } from "./tree.js";

// What a rule loses in all is, over the states, how often it comes to each times what its choice there loses against best
// play (Kakade and Langford, 2002). A rule comes to states that best play does not, so it is fitted again with those added
// (Ross, Gordon and Bagnell, 2011). Each round is solved exactly, and the best is kept.

const ROUNDS = 4;
const MOST_SAMPLES = 1_500;
const MOST_ACTIONS = { options: 8, levels: 8 };
/** A condition must earn this share of what best play gains. */
const PRICE = 0.002;

export interface Thumb {
  tree: Tree;
  /** By the tree's leaves. */
  actions: Action[];
}

/** The keys with the most weight, the heaviest first. */
function favourites<Key>(votes: [Key, number][], most: number): Key[] {
  const totals = new Map<Key, number>();
  for (const [key, weight] of votes) totals.set(key, weight + (totals.get(key) ?? 0));
  return [...totals]
    .toSorted((a, b) => b[1] - a[1])
    .slice(0, most)
    .map(([key]) => key);
}

/** What is worth trying at a leaf, the plainest first. */
function actionsFor(decision: Decision, best: Solution, states: number[], weights: Float64Array): Action[] {
  const taken = states.map((state) => ({
    option: best.process.options[best.moveAt(state)]!,
    weight: weights[state]!,
    features: decision.featuresAt(state),
  }));
  const { kind } = decision.site;
  const listed =
    kind.is === "truth"
      ? [0, 1]
      : favourites(
          taken.map(({ option, weight }) => [option, weight]),
          kind.is === "choice" ? Infinity : MOST_ACTIONS.options,
        );
  const options = listed.map((value): Action => ({ take: "option", value }));
  const usual: Action[] = decision.states.every((state) => best.usual.isKnownAt(state)) ? [{ take: "usual" }] : [];
  if (kind.is !== "number") return [...options, ...usual];
  const levelled = (take: "allBut" | "upTo", sign: number) => {
    const votes = decision.features.flatMap(({ kind: { is } }, feature) =>
      taken
        .filter(({ option }) => is === "number" && option !== 0)
        .map(({ option, weight, features }): [number, number] => [
          (features[feature]! + sign * option) * decision.features.length + feature,
          weight,
        ]),
    );
    return favourites(votes, MOST_ACTIONS.levels).map((vote): Action => {
      const level = Math.floor(vote / decision.features.length);
      return { take, feature: vote - level * decision.features.length, level };
    });
  };
  const none: Action[] = listed.includes(0) ? [{ take: "option", value: 0 }] : [];
  return [
    ...none,
    { take: "most" },
    ...options,
    { take: "least" },
    ...levelled("allBut", -1),
    ...levelled("upTo", 1),
    ...usual,
  ];
}

function fitOne(decision: Decision, best: Solution, weights: Float64Array, gain: number): Thumb | undefined {
  const { values } = best;
  const met = decision.states.filter((state) => weights[state]! > 0);
  const states = met.toSorted((a, b) => weights[b]! - weights[a]!).slice(0, MOST_SAMPLES);
  if (states.length === 0) return undefined;
  const actions = actionsFor(decision, best, states, weights);
  const lossOf = (state: number, move: number) => {
    if (!values.isBest(state, move)) return Math.min(values.of[state]! - values.worthOf(move), 1e3 * gain);
    // A move that is as good on paper may never get there.
    return (values.forced.get(state) ?? move) === move ? 0 : gain / 10;
  };
  const samples = states.map((state): Sample => {
    const features = decision.featuresAt(state);
    const weight = weights[state]!;
    return {
      features,
      weight,
      losses: Float64Array.from(
        actions,
        (action) => weight * lossOf(state, decision.moveFor(action, state, features, best)),
      ),
    };
  });
  return { actions, tree: fitTree(samples, choiceFlags(decision), PRICE * gain) };
}

const choiceFlags = ({ features }: Decision) => features.map(({ kind }) => kind.is === "choice");

/** The process with each decision made by its rule. */
function playedBy(thumbs: Map<Decision, Thumb>, best: Solution): Solution {
  const { begin, end, to } = best.process.moves;
  const moves = { begin: begin.slice(), end: end.slice(), to };
  for (const [decision, { tree, actions }] of thumbs) {
    const isChoice = choiceFlags(decision);
    for (const state of decision.states) {
      const features = decision.featuresAt(state);
      moves.begin[state] = decision.moveFor(actions[leafFor(tree, features, isChoice)]!, state, features, best);
      moves.end[state] = moves.begin[state] + 1;
    }
  }
  return new Solution(best.process, best.usual, best.values.sign, moves);
}

/** A rule of thumb for each decision that comes up. `gain` is how much there is to win by playing well. */
export function fitThumbs(
  best: Solution,
  decisions: Decision[],
  visits: Float64Array,
  gain: number,
): Map<Decision, Thumb> {
  const { sign } = best.values;
  const weights = visits.slice();
  let kept = { thumbs: new Map<Decision, Thumb>(), worth: -Infinity };
  for (let round = 0; round < ROUNDS; round++) {
    const thumbs = new Map<Decision, Thumb>();
    for (const decision of decisions) {
      const thumb = fitOne(decision, best, weights, gain);
      if (thumb) thumbs.set(decision, thumb);
    }
    const played = playedBy(thumbs, best);
    const worth = played.value === undefined ? -Infinity : sign * played.value;
    if (round === 0 || worth > kept.worth + PRICE * gain) kept = { thumbs, worth };
    if (!(sign * best.value! - worth > 5 * PRICE * gain)) break;
    visitsUnder(played).forEach((more, state) => (weights[state] = (weights[state]! + more) / 2));
  }
  return kept.thumbs;
}
