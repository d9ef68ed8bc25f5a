import type { Allowed, Region } from "./region.js";
import type { Values } from "./values.js";

/**
 * Fixes a move in each of these states, so that the soul gets what they are worth. To wait for the ferry is as good as any
 * move, and yet always waiting never crosses. So the preferred move is kept wherever it may lead out, or round one of the
 * `homes`, where staying is worth as much as anything. Where it never does, one state at a time takes another best move.
 */
export function forceProgress(
  values: Values,
  region: Region,
  states: number[],
  homes: number[][],
  preferred: (state: number) => number,
): void {
  const { isChance } = values.process;
  const inside = new Set(states);
  const preferences = new Map(states.filter((state) => !isChance[state]).map((state) => [state, preferred(state)]));
  const isPreferred: Allowed = (state, move) =>
    inside.has(state) && (isChance[state] === 1 || preferences.get(state) === move);
  const homeOf = new Map<number, Set<number>>();
  for (const home of homes) {
    const members = new Set(home);
    for (const state of home) homeOf.set(state, members);
  }
  const keepsHome: Allowed = (state, move) =>
    homeOf.get(state)?.has(region.target(move)) === true && values.gainOf(state, move) === 0;

  const settled = new Map<number, number>();
  /** Best moves that lead out, or to a state that is settled. Those in a circle of preferred moves are the first to be taken. */
  const ways = { inCircle: new Map<number, number>(), other: new Map<number, number>() };
  const circles = region.endComponents(states, isPreferred);
  const circling = new Set(circles.flat());
  const offer = (state: number, move: number) => {
    if (!inside.has(state) || settled.has(state) || !values.isBest(state, move)) return;
    const offered = circling.has(state) ? ways.inCircle : ways.other;
    offered.set(state, Math.min(move, offered.get(state) ?? move));
  };
  const settle = (moves: Map<number, number>) => {
    const fresh = [...moves.keys()];
    for (const [state, move] of moves) settled.set(state, move);
    region.attract(settled, isPreferred, fresh);
    for (const state of fresh) {
      ways.inCircle.delete(state);
      ways.other.delete(state);
      for (const source of region.sourcesOf(state)) offer(source.state, source.move);
    }
  };

  const leadsOut = (move: number) => !inside.has(region.target(move));
  for (const state of states) for (const move of region.movesOf(state).filter(leadsOut)) offer(state, move);
  const atHome = circles.filter((circle) =>
    circle.every((state) => keepsHome(state, preferences.get(state) ?? values.moves.begin[state]!)),
  );
  settle(
    new Map([
      ...region.having(states, (state, move) => isPreferred(state, move) && leadsOut(move)),
      ...region.having(atHome.flat(), isPreferred),
    ]),
  );
  while (settled.size < states.length) {
    const [way] = ways.inCircle.size > 0 ? ways.inCircle : ways.other;
    if (way) settle(new Map([way]));
    else
      settle(
        region.having(
          homes.find(([state]) => inside.has(state!) && !settled.has(state!))!,
          keepsHome,
        ),
      );
  }
  for (const state of preferences.keys()) values.forced.set(state, settled.get(state)!);
}
