// Random Markov chains, and their long run by plain matrix powers. Shares no code with `src`.
import fc from "fast-check";

export const FACES = 6;

/** For each state, where each face of a d6 leads: to a state, or to -1 or -2, which are two ends. */
export const randomChain = fc.integer({ min: 2, max: 8 }).chain((size) => {
  const rowOf = (state) => {
    const anywhere = fc.integer({ min: -2, max: size - 1 });
    // Rows that keep to their own pair of states make closed components common.
    const pair = fc.constantFrom(state, Math.min(size - 1, state ^ 1));
    const faces = (target) => fc.array(fc.noBias(target), { minLength: FACES, maxLength: FACES });
    return state < 2 ? faces(anywhere) : fc.oneof(faces(anywhere), faces(pair), faces(pair), faces(pair));
  };
  return fc.tuple(...Array.from({ length: size }, (_, state) => rowOf(state)));
});

export const matrixOf = (chain) =>
  chain.map((faces) => chain.map((_, to) => faces.filter((target) => target === to).length / FACES));

export const product = (a, b) =>
  a.map((row) => b[0].map((_, column) => row.reduce((sum, value, at) => sum + value * b[at][column], 0)));

/** The matrix to the power 2^40. Each row is scaled back to 1, so that rounding does not build up. */
export function limitOf(matrix) {
  let power = matrix;
  for (let doubling = 0; doubling < 40; doubling++)
    power = product(power, power).map((row) => row.map((value) => value / row.reduce((a, b) => a + b)));
  return power;
}
