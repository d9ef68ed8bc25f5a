// Approximate solutions of a large sparse system, by BiCGSTAB (van der Vorst, 1992) with a relaxed incomplete LU
// factorisation. Nothing here is trusted: `iterate.ts` proves how near the result is.

/** A square matrix in compressed rows, each in rising order of column and with its diagonal entry. */
export interface Matrix {
  begin: Int32Array;
  column: Int32Array;
  value: Float64Array;
  /** Where each row's diagonal entry is. */
  diagonal: Int32Array;
}

/** The share of what the factorisation drops that goes onto the diagonal. All of it would keep each row's sum, but is unstable. */
const RELAXATION = 0.98;

/** Adds `weight` times some entries of one row to `result`. Four at a time, V8 checks the arrays half as often. */
function addEntries({ column, value }: Matrix, from: number, end: number, weight: number, result: Float64Array): void {
  let at = from;
  for (; at + 3 < end; at += 4) {
    result[column[at]!]! += weight * value[at]!;
    result[column[at + 1]!]! += weight * value[at + 1]!;
    result[column[at + 2]!]! += weight * value[at + 2]!;
    result[column[at + 3]!]! += weight * value[at + 3]!;
  }
  for (; at < end; at++) result[column[at]!]! += weight * value[at]!;
}

/** L and U in the matrix's own pattern. The diagonal is U's. */
function incompleteFactors(matrix: Matrix): Matrix {
  const { begin, column, diagonal } = matrix;
  const factors = { begin, column, value: matrix.value.slice(), diagonal };
  const { value } = factors;
  const work = new Float64Array(diagonal.length);
  /** For each row of U, the sum of its entries beyond the diagonal. */
  const beyond = new Float64Array(diagonal.length);
  for (let row = 0; row < diagonal.length; row++) {
    // What was dropped is all that was subtracted, less what shows in the pattern.
    let dropped = 0;
    for (let at = begin[row]!; at < begin[row + 1]!; at++) work[column[at]!] = value[at]!;
    for (let at = begin[row]!; at < begin[row + 1]!; at++) {
      const pivot = column[at]!;
      dropped -= value[at]! - work[pivot]!;
      value[at] = work[pivot]!;
      if (pivot > row) beyond[row]! += value[at]!;
      if (pivot >= row) continue;
      const factor = (value[at]! /= value[diagonal[pivot]!]!);
      addEntries(factors, diagonal[pivot]! + 1, begin[pivot + 1]!, -factor, work);
      dropped += factor * beyond[pivot]!;
    }
    value[diagonal[row]!]! -= RELAXATION * dropped;
  }
  return factors;
}

/** A matrix whose products are taken from the left, as `vector x matrix`, with its factors. */
export class LeftSystem {
  private readonly factors: Matrix;

  /** `onStep` is told of each iteration, and may throw. */
  constructor(
    private readonly matrix: Matrix,
    private readonly onStep: () => void,
  ) {
    this.factors = incompleteFactors(matrix);
  }

  private times(vector: Float64Array, result: Float64Array): Float64Array {
    const { matrix } = this;
    result.fill(0);
    for (let row = 0; row < vector.length; row++)
      addEntries(matrix, matrix.begin[row]!, matrix.begin[row + 1]!, vector[row]!, result);
    return result;
  }

  /** Solves `result x L x U = vector`. */
  private precondition(vector: Float64Array, result: Float64Array): Float64Array {
    const { factors } = this;
    const { begin, value, diagonal } = factors;
    result.set(vector);
    for (let row = 0; row < vector.length; row++) {
      result[row]! /= value[diagonal[row]!]!;
      addEntries(factors, diagonal[row]! + 1, begin[row + 1]!, -result[row]!, result);
    }
    for (let row = vector.length - 1; row >= 0; row--)
      addEntries(factors, begin[row]!, diagonal[row]!, -result[row]!, result);
    return result;
  }

  /** Nearly solves `result x matrix = target`: until the residual, divided by `scale`, has shrunk by `gain`, or for `most` steps. */
  solve(target: Float64Array, scale: Float64Array, gain: number, most: number): Float64Array {
    const { length } = target;
    const [result, direction, image, step, stepImage] = Array.from(
      { length: 5 },
      () => new Float64Array(length),
    ) as Five<Float64Array>;
    const residual = target.slice();
    const inverse = scale.map((size) => 1 / size);
    const dot = (a: Float64Array, b: Float64Array) => {
      let total = 0;
      for (let at = 0; at < length; at++) total += a[at]! * inverse[at]! * (b[at]! * inverse[at]!);
      return total;
    };
    const advance = (by: number, along: Float64Array) => {
      for (let at = 0; at < length; at++) {
        result[at]! += by * step[at]!;
        residual[at]! -= by * along[at]!;
      }
      return dot(residual, residual) <= enough;
    };
    const enough = gain * gain * dot(target, target);
    // A first residual with few entries would soon be at right angles to the later ones, so the shadow is spread over all.
    const shadow = scale.map((size, at) => size * (1 + ((at * 0.618_033_988_75) % 1)));
    for (let steps = 0, rho = 1, alpha = 1, omega = 1; steps < most; steps++) {
      this.onStep();
      const next = dot(shadow, residual);
      const beta = (next / rho) * (alpha / omega);
      rho = next;
      for (let at = 0; at < length; at++) direction[at] = residual[at]! + beta * (direction[at]! - omega * image[at]!);
      alpha = rho / dot(shadow, this.times(this.precondition(direction, step), image));
      if (!Number.isFinite(alpha) || advance(alpha, image)) break;
      this.times(this.precondition(residual, step), stepImage);
      omega = dot(stepImage, residual) / dot(stepImage, stepImage);
      if (!Number.isFinite(omega) || advance(omega, stepImage)) break;
    }
    return result;
  }
}

type Five<T> = [T, T, T, T, T];
