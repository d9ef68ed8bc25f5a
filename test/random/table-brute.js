// Every way that the games of `table-rules.js` can go.
import { everyRoll } from "./dice.js";
import { FAULT } from "./rules.js";

const MOST_PATHS = 25_000;

function stepOrFault(rules, ...given) {
  try {
    return rules.step(...given);
  } catch (thrown) {
    if (thrown !== FAULT) throw thrown;
    return FAULT;
  }
}

/** Each game after `steps` lives or adventures of usual play, with its chance. `undefined` if there are too many. */
export function everyGame(rules, steps) {
  const truth = { games: new Map(), lost: 0, faulted: 0 };
  const add = (game, chance) => {
    if (game === FAULT) return void (truth.faulted += chance);
    const key = JSON.stringify(game);
    truth.games.set(key, { game, chance: chance + (truth.games.get(key)?.chance ?? 0) });
  };
  everyRoll(rules.setUp, add);
  for (let step = 0, paths = 0; step < steps; step++) {
    const before = [...truth.games.values()];
    truth.games.clear();
    for (const { game, chance } of before) {
      const play = (roll) => (paths++, stepOrFault(rules, game, roll));
      const missed = everyRoll(play, (after, share) => add(after, chance * share), 1e-6 / chance, MOST_PATHS - paths);
      if (missed === undefined) return undefined;
      truth.lost += missed * chance;
    }
  }
  return { ...truth, games: [...truth.games.values()] };
}

class Fork {
  constructor(ways, isChance) {
    Object.assign(this, { ways, isChance });
  }
}

/** The highest mean of `payoff` after some steps, by expectimax over whole histories. NaN if that is too long, or meets a fault. */
export function bestMean(rules, steps, payoff) {
  let paths = 0;
  const known = new Map();
  const worthOf = (game, left) => {
    const key = left + JSON.stringify(game);
    if (!known.has(key)) known.set(key, left === 0 ? payoff(game) : search(game, left, []));
    return known.get(key);
  };
  const search = (game, left, history) => {
    if (++paths > MOST_PATHS || history.length > 30) return NaN;
    let told = 0;
    const next = (ways, isChance) => {
      if (told === history.length) throw new Fork(ways, isChance);
      return history[told++];
    };
    let after;
    try {
      after = stepOrFault(
        rules,
        game,
        (faces) => 1 + next(faces, true),
        () => next(2, false),
      );
    } catch (fork) {
      if (!(fork instanceof Fork)) throw fork;
      const worths = Array.from({ length: fork.ways }, (_, way) => search(game, left, [...history, way]));
      return fork.isChance ? worths.reduce((a, b) => a + b) / fork.ways : Math.max(...worths);
    }
    return after === FAULT ? NaN : worthOf(after, left - 1);
  };
  let mean = 0;
  everyRoll(rules.setUp, (game, chance) => (mean += chance * worthOf(game, steps)));
  return mean;
}
