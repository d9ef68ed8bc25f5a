import { type Chain, ENDED } from "./chain.js";
import { BUDGETS, COSTS } from "./costs.js";
import { Distribution } from "./distribution.js";
import { NEGLIGIBLE } from "./odds.js";
import { groupsOf, type Snapshot } from "./snapshot.js";

/** Until this life, and until half the budget is spent, every state is followed however unlikely. */
const WHOLE_LIVES = 64;

/** Pushes all souls through the chain a life at a time, and gives how they stand at each of the rising `horizons`. */
export function* snapshotsAt<W>(chain: Chain<W>, horizons: number[]): Generator<[number, Snapshot<W>]> {
  const { weights, budget } = chain.context;
  const distribution = () => new Distribution(weights, chain.summed.length);
  const [outcomes, states, ended] = [distribution(), distribution(), distribution()];
  const cost = COSTS.flow + COSTS.flowSum * chain.summed.length;
  let { cut } = chain.start();
  outcomes.addFlow({ chance: weights.one, sums: chain.summed.map(() => weights.zero) }, chain.start());

  const live = (life: number) => {
    for (const outcome of outcomes.members) {
      const state = chain.stateOf[outcome]!;
      if (state === ENDED) ended.add(chain.observationOf[outcome]!, outcomes.get(outcome));
      else states.add(state, outcomes.get(outcome));
    }
    budget.spend(COSTS.life + COSTS.outcomeInLife * outcomes.members.length);
    outcomes.clear();
    for (const state of states.members) {
      const share = states.get(state);
      if (
        life > WHOLE_LIVES &&
        budget.spent > Math.min(budget.limit, BUDGETS.trial) / 2 &&
        !chain.isExplored(state) &&
        weights.toNumber(share.chance) < NEGLIGIBLE / 1e6
      ) {
        cut += Math.max(Number.MIN_VALUE, weights.toNumber(share.chance));
        continue;
      }
      const edges = chain.next(state);
      budget.spend(edges.outcomes.length * cost);
      if (edges.cut > 0) cut += Math.max(Number.MIN_VALUE, edges.cut * weights.toNumber(share.chance));
      outcomes.addFlow(share, edges);
    }
    states.clear();
  };

  let life = 0;
  for (const horizon of horizons) {
    while (life < horizon && outcomes.members.length > 0) live(++life);
    const present = distribution();
    for (const outcome of outcomes.members) present.add(chain.observationOf[outcome]!, outcomes.get(outcome));
    const groups = [...groupsOf(present, false), ...groupsOf(ended, true)];
    budget.spend(COSTS.outcomeInSnapshot * outcomes.members.length + COSTS.groupInSnapshot * groups.length);
    yield [horizon, { groups, cut }];
  }
}
