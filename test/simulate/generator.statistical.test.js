import assemble from "watr/compile";
import { expect, test } from "vitest";
import { fromText, simulate } from "../../src/index.js";
import { Code } from "../../src/simulate/kernel/code.js";
import { Generator, seedBlock } from "../../src/simulate/kernel/generator.js";
import { BLOCK, store } from "../../src/simulate/kernel/memory.js";
import { expectChiSquared, expectFits } from "./chi-squared.js";

test("each lane is SFC64, as NumPy 2.4 gives it", () => {
  const code = new Code();
  const generator = new Generator(code, 0);
  code.do(store(96, generator.next()));
  generator.close();
  const module = new WebAssembly.Module(
    assemble(`(module (memory (export "memory") 1) ${code.finish('(export "next")')})`),
  );
  const { memory, next } = new WebAssembly.Instance(module).exports;
  const words = new BigUint64Array(memory.buffer);
  words.set([1n, 0xdeadbeefcafef00dn, 2n, 0x0123456789abcdefn, 3n, 0xffffffffffffffffn, 1n, 1n, 1n, 1n]);
  const outputs = Array.from({ length: 1000 }, () => (next(), [words[12], words[13]]));
  expect([...outputs.slice(0, 4), outputs[999]]).toEqual([
    [0x4n, 0xdfd1045754aabdfdn],
    [0x1fn, 0x123610f255af88fn],
    [0x1b000042n, 0xde392711fa00ade7n],
    [0x1b00003f03613fn, 0xfa7b566b4c5103f8n],
    [0xb4f775bda8a5cc02n, 0xb0e551d05f352469n],
  ]);
});

test("blocks take their seeds from SplitMix64, as Java's SplittableRandom gives it", () => {
  const seeded = (seed, block) => {
    const state = new BigUint64Array(10);
    seedBlock(state, seed, block);
    return [state[0], state[5], state[6], state[9]];
  };
  expect(seeded(0, 0)).toEqual([0xe220a8397b1dcdafn, 0x53cb9f0c747ea2ean, 1n, 1n]);
  expect(seeded(0, 1)).toEqual([0x2c829abe1f4532e1n, 0xc2d326e0055bdef6n, 1n, 1n]);
  expect(seeded(1, 0)).toEqual([0xbfef8030ddc2d772n, 0x98843f48a94b7866n, 1n, 1n]);
  expect(seeded(1, 1)).toEqual([0x74ad4c24d41a25f8n, 0x889af42f2e548689n, 1n, 1n]);
});

const coin = fromText("fate out\nrebirth:\n  if d6 <= 2: end out");
const tallies = async (system, seeds, options) => {
  const all = [];
  for (let seed = 0; seed < seeds; seed++) all.push(await simulate(system, { ...options, seed, threads: 1 }));
  return all;
};

test("the lanes of one vector are independent: hits among eight souls are binomial", async () => {
  const counts = {};
  for (const { lives } of await tallies(coin, 2500, { lives: 1, souls: 8 }))
    counts[lives[0].fates.out] = (counts[lives[0].fates.out] ?? 0) + 1;
  const ways = [1, 8, 28, 56, 70, 56, 28, 8, 1];
  expectFits(counts, new Map(ways.map((count, hits) => [hits, (count * 2 ** (8 - hits)) / 3 ** 8])));
});

test.each([1000, BLOCK, 6 * BLOCK])(
  "across seeds, estimates from %i souls scatter as the binomial law says",
  async (souls) => {
    const all = await tallies(coin, 500, { lives: 3, souls });
    for (const life of [1, 3]) {
      const chance = (2 / 3) ** life;
      const scatter = all.reduce(
        (sum, { lives }) => sum + (lives[life - 1].alive - souls * chance) ** 2 / (souls * chance * (1 - chance)),
        0,
      );
      expectChiSquared(scatter, all.length);
    }
  },
);

test("dice cut from one draw are independent of each other", async () => {
  const { lives } = await simulate(fromText("rebirth: record pair = 1000 x d6 + 100 x d6 + 10 x d3 + d3"), {
    lives: 1,
    souls: 2e6,
  });
  const chances = new Map();
  for (let index = 0; index < 324; index++)
    chances.set(
      1111 +
        1000 * (index % 6) +
        100 * (Math.floor(index / 6) % 6) +
        10 * (Math.floor(index / 36) % 3) +
        Math.floor(index / 108),
      1 / 324,
    );
  expectFits(lives[0].records.pair, chances);
});
