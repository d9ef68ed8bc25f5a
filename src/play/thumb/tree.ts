import { upTo } from "../../text/lists.js";

// A small decision tree that loses the least, by a beam search over splits with dynamic programming over how many conditions
// each side may have. Growing it greedily would miss "a 1, or any failure once two are marked", where no one split helps.

export const MOST_CONDITIONS = 8;
/** Splits tried at each depth. */
const BEAM = [4, 3, 3, 2, 1, 1];

/** A feature is at most `value`; or for a choice, is `value`. */
export interface Condition {
  feature: number;
  value: number;
}

export type Tree = { leaf: number } | { condition: Condition; yes: Tree; no: Tree };

export interface Sample {
  features: number[];
  weight: number;
  /** For each leaf that could be picked: the weight times what is lost by it. */
  losses: Float64Array;
}

interface Fit {
  tree: Tree;
  loss: number;
}

export const holds = ({ feature, value }: Condition, features: ArrayLike<number>, isChoice: boolean[]): boolean =>
  isChoice[feature] ? features[feature] === value : features[feature]! <= value;

/** The leaf for these features. */
export function leafFor(tree: Tree, features: ArrayLike<number>, isChoice: boolean[]): number {
  return "leaf" in tree
    ? tree.leaf
    : leafFor(holds(tree.condition, features, isChoice) ? tree.yes : tree.no, features, isChoice);
}

export const conditionsIn = (tree: Tree): number =>
  "leaf" in tree ? 0 : 1 + conditionsIn(tree.yes) + conditionsIn(tree.no);

function addTo(sum: Sample, { weight, losses }: Sample): Sample {
  sum.weight += weight;
  for (let leaf = 0; leaf < losses.length; leaf++) sum.losses[leaf]! += losses[leaf]!;
  return sum;
}

const nothing = (leaves: number): Sample => ({ features: [], weight: 0, losses: new Float64Array(leaves) });

/** For each feature, the split that helps most at once, and the one that best sets apart the samples where `leaf` is wrong. */
function promisingSplits(samples: Sample[], all: Sample, leaf: number, isChoice: boolean[]): Condition[] {
  const leaves = all.losses.length;
  const helping: { condition: Condition; score: number }[] = [];
  const parting: typeof helping = [];
  isChoice.forEach((isNamed, feature) => {
    const groups = new Map<number, Sample>();
    for (const sample of samples) {
      const value = sample.features[feature]!;
      addTo(groups.get(value) ?? groups.set(value, nothing(leaves)).get(value)!, sample);
    }
    const values = [...groups.keys()].toSorted((a, b) => a - b);
    const below = nothing(leaves);
    for (const value of isNamed && values.length > 1 ? values : values.slice(0, -1)) {
      const side = isNamed ? groups.get(value)! : addTo(below, groups.get(value)!);
      let yes = Infinity;
      let no = Infinity;
      side.losses.forEach((loss, one) => {
        yes = Math.min(yes, loss);
        no = Math.min(no, all.losses[one]! - loss);
      });
      const wrong = side.losses[leaf]!;
      const apart =
        wrong ** 2 / side.weight +
        (all.losses[leaf]! - wrong) ** 2 / Math.max(all.weight - side.weight, 1e-12 * all.weight);
      const condition = { feature, value };
      if (-yes - no > (helping[feature]?.score ?? -Infinity)) helping[feature] = { condition, score: -yes - no };
      if (apart > (parting[feature]?.score ?? -Infinity)) parting[feature] = { condition, score: apart };
    }
  });
  const [first, second] = [helping, parting].map((list) => list.filter(Boolean).toSorted((a, b) => b.score - a.score));
  return [...new Set(first!.flatMap(({ condition }, rank) => [condition, second![rank]?.condition ?? condition]))];
}

/** For each number of conditions allowed, from none up, the best tree found. Each condition counts as a loss of `price`. */
function fits(samples: Sample[], isChoice: boolean[], price: number, depth: number): Fit[] {
  const all = samples.reduce(addTo, nothing(samples[0]!.losses.length));
  const least = Math.min(...all.losses);
  const leaf = all.losses.indexOf(least);
  const best = upTo(MOST_CONDITIONS + 1 - depth).map((): Fit => ({ tree: { leaf }, loss: least }));
  if (least <= price || depth === BEAM.length) return best;
  for (const condition of promisingSplits(samples, all, leaf, isChoice).slice(0, BEAM[depth])) {
    const [yeses, noes] = [true, false].map((side) =>
      fits(
        samples.filter(({ features }) => holds(condition, features, isChoice) === side),
        isChoice,
        price,
        depth + 1,
      ),
    );
    for (let allowed = 1; allowed < best.length; allowed++)
      for (const share of upTo(allowed)) {
        const yes = yeses![share]!;
        const no = noes![allowed - 1 - share]!;
        const loss = price + yes.loss + no.loss;
        if (loss < best[allowed]!.loss) best[allowed] = { tree: { condition, yes: yes.tree, no: no.tree }, loss };
      }
  }
  return best;
}

/** The tree that loses least on the samples, if each condition costs `price`. Of leaves that are as good, the first wins. */
export const fitTree = (samples: Sample[], isChoice: boolean[], price: number): Tree =>
  fits(samples, isChoice, price, 0).at(-1)!.tree;
