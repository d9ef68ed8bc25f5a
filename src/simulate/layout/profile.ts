import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { RollError } from "../../program/evaluate.js";
import { Interpreter } from "../../program/interpret.js";
import { hull } from "../../program/passes/ranges.js";
import type { Program, Range, Step } from "../../program/program.js";

/** What a few souls did. It decides only how the kernel is laid out, and its dice are always the same. */
export interface Profile {
  /** How often each list of steps was begun. */
  entries: Map<Step[], number>;
  /** For each loop: how many times it was over after 0 turns, after 1, and so on. */
  turns: Map<Step, number[]>;
  /** For each `count`: what its values were. */
  values: Map<Step, Range[]>;
}

/** Lists of steps that are run: in all, about; and in one life, past which it is too long to learn from. */
const WORK = { enough: 4_000, perLife: 50_000 };
const LIVES = { fewest: 100, most: 400 };

class TooLong extends Error {}

/** Nothing if a life is very long, or meets an error. */
export function profileOf(program: Program, lives: number): Profile | undefined {
  const profile: Profile = { entries: new Map(), turns: new Map(), values: new Map() };
  const generator = xoroshiro128plus(1);
  let work = 0;
  let limit = WORK.perLife;
  const soul = new Interpreter(program, {
    roll: (faces) => {
      if (++work > limit) throw new TooLong();
      return uniformInt(generator, 1, faces);
    },
    enter(steps) {
      if (steps.length > 0) profile.entries.set(steps, (profile.entries.get(steps) ?? 0) + 1);
      if (steps.length > 0 && ++work > limit) throw new TooLong();
    },
    looped(loop, turns) {
      const counts = profile.turns.get(loop) ?? profile.turns.set(loop, []).get(loop)!;
      while (counts.length <= turns) counts.push(0);
      counts[turns]!++;
    },
    count(_, values, step) {
      profile.values.set(
        step,
        values.map((value, at) => hull(profile.values.get(step)?.[at], [value, value])),
      );
    },
  });
  try {
    for (
      let rolled = 0, life = lives;
      rolled < LIVES.most && work < (rolled < LIVES.fewest ? 10 : 1) * WORK.enough;
      rolled++, life++
    ) {
      limit = work + WORK.perLife;
      if (life === lives || !soul.alive) {
        soul.newSoul();
        life = 0;
      }
      soul.live();
    }
    return profile;
  } catch (error) {
    if (error instanceof TooLong || error instanceof RollError) return undefined;
    throw error;
  }
}
