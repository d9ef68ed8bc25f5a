import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import { questionOf } from "../language/build-question.js";
import { parseExpression } from "../language/parse-expression.js";
import { parseWhole } from "../language/parse-question.js";
import { labelled, namedOf } from "../language/syntax.js";
import { wordingOf } from "../language/wording.js";
import { lowerQuestions } from "../lower/questions.js";
import { truthsOf } from "../lower/symbols.js";
import { lowerPlayed } from "../play/played.js";
import { expandDice } from "../program/expand.js";
import { observe } from "../program/formula.js";
import { type Host, Interpreter } from "../program/interpret.js";
import { FATE, LIVES } from "../program/program.js";
import { seedBlock } from "../simulate/kernel/generator.js";
import type { System } from "../system/system.js";
import { checkOptions, DEFAULTS } from "./options.js";
import { Recorder, type Story } from "./story.js";

export interface TraceOptions {
  /** A condition, as in a question. Souls are rolled until one meets it after some life. */
  until?: string | undefined;
  /** 10 by default; 100 with `until`. */
  lives?: number | undefined;
  /** The most souls to try. */
  souls?: number | undefined;
  seed?: number | undefined;
}

const SEARCH = { lives: 100, rebirths: 10_000_000 };

/** One soul's lives, roll by roll, from the plain interpreter. */
export function trace(system: System, options: TraceOptions = {}): Story {
  checkOptions(options);
  const {
    until,
    seed = DEFAULTS.seed,
    souls = DEFAULTS.souls,
    lives = until === undefined ? DEFAULTS.lives : SEARCH.lives,
  } = options;
  const lowered = lowerPlayed(system, [], "story");
  const subject = parseWhole(until ?? "false", "condition", parseExpression);
  // At any horizon above 1, `total` keeps a running count.
  const { program, queries } = lowerQuestions(lowered, [{ question: questionOf("chance", { subject }, 2) }]);
  const query = queries[0]!;

  const state = new BigUint64Array(10);
  seedBlock(state, seed, 0);
  let generator = xoroshiro128plusFromState([...new Int32Array(state.buffer, 0, 4)]);
  let isMet = false;
  let recorder: Recorder | undefined;
  const host: Host = {
    roll: (faces) => {
      const side = uniformInt(generator, 1, faces);
      recorder?.die(side);
      return side;
    },
    note: (note, values) => recorder?.note(note, values),
    count: (_, wholes) => (isMet = observe(query, wholes)?.value === 1),
  };
  const interpreter = new Interpreter(expandDice(program), host);
  const rollSoul = (afterEach?: () => void) => {
    isMet = false;
    interpreter.newSoul();
    afterEach?.();
    while (!isMet && interpreter.alive && interpreter.frame[LIVES]! < lives) {
      interpreter.live();
      interpreter.run(query.view);
      afterEach?.();
    }
    return isMet;
  };

  let soul = 1;
  if (until !== undefined) {
    for (let rebirths = 0, before = generator.clone(); ; soul++, before = generator.clone()) {
      if (rollSoul()) {
        generator = before;
        break;
      }
      if (soul === souls || (rebirths += interpreter.frame[LIVES]!) > SEARCH.rebirths)
        return { seed, soul, found: false, lives: [], fate: null };
    }
  }
  const told = (recorder = new Recorder(lowered));
  rollSoul(() => told.closeLife(interpreter.frame));
  const fate = system.rules.party ? undefined : namedOf(system.rules, "fate")[interpreter.frame[FATE]! - 1];
  return {
    seed,
    soul,
    found: true,
    lives: told.lives,
    fate: fate ? labelled(fate) : null,
    ...(lowered.play && { play: lowered.play }),
    ...wordingOf(system.rules),
    ...truthsOf(lowered.symbols),
  };
}
