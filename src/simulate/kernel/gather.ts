import { upTo } from "../../text/lists.js";
import { type Lanes, NONE, type Vector } from "./lanes.js";
import { store, VECTOR } from "./memory.js";

// WebAssembly has no gather or scatter, so each lane is loaded or stored by itself. The addresses go through memory, since
// loading a number is cheaper than taking it out of a vector.

/** Each lane's address in bytes, as scalar code. It holds until the end of the present block of code. */
export type Addresses = string[];

/** The most that a term may be multiplied by. */
export const MOST_STRIDE = 2 ** 15 - 1;

/** The sum of the terms, each a vector times a stride. It may pass the lanes' own width, but no vector may be negative. */
export function addressesOf(lanes: Lanes, terms: [Vector, stride: number][]): Addresses {
  const sumOf = (parts: Vector[]) => parts.reduce((sum, part) => lanes.raw("i32x4.add", sum, part));
  const pairs = upTo(Math.ceil(terms.length / 2)).map(
    (pair) => [terms[2 * pair]!, terms[2 * pair + 1] ?? [NONE, 0]] as const,
  );
  const half = (first: number) =>
    sumOf(
      pairs.map(([[a, aStride], [b, bStride]]) => {
        const order = upTo(4).flatMap((lane) => [0, 1, VECTOR, VECTOR + 1].map((byte) => 2 * (first + lane) + byte));
        const mixed = lanes.raw(`i8x16.shuffle ${order.join(" ")}`, lanes.number(a), lanes.number(b));
        return lanes.raw("i32x4.dot_i16x8_s", mixed, lanes.repeating([aStride, bStride]));
      }),
    );
  const halves =
    lanes.bits === 16
      ? [half(0), half(4)]
      : [
          sumOf(
            terms
              .map(([vector, stride]) => lanes.multiply(vector, lanes.constant(stride)))
              .map((one) => lanes.number(one)),
          ),
        ];
  const scratch = lanes.memory.reserve(halves.length * VECTOR);
  halves.forEach(({ code }, at) => lanes.code.do(store(scratch + at * VECTOR, code)));
  return upTo(lanes.count).map((lane) => `(i32.load offset=${scratch + 4 * lane} (i32.const 0))`);
}

export function gather(lanes: Lanes, base: number, addresses: Addresses): Vector {
  const loadLane = (vector: string, address: string, lane: number) =>
    lanes.code.copy(`(v128.load${lanes.bits}_lane offset=${base} ${lane} ${address} ${vector})`);
  return { code: addresses.reduce(loadLane, NONE.code) };
}

export function scatter(lanes: Lanes, base: number, addresses: Addresses, vector: Vector): void {
  const { code } = lanes.number(vector);
  addresses.forEach((address, lane) =>
    lanes.code.do(`(v128.store${lanes.bits}_lane offset=${base} ${lane} ${address} ${code})`),
  );
}
