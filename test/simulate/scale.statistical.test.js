import { expect, test } from "vitest";
import { fromText, simulate } from "../../src/index.js";
import { bardo, folder } from "../helpers.js";

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1)).join("\n");

test("a chain that is too big is refused within a small heap", () => {
  // Each state reads the next, so they cannot be solved apart.
  const cwd = folder({
    "a.rules": `${lines(6, (n) => `state s${n} = 0`)}\nrebirth:\n${lines(6, (n) => `  s${n} = (s${n} x 3 + s${(n % 6) + 1} + d4) mod 101`)}`,
  });
  const question = "chance(s1 + s2 + s3 + s4 + s5 + s6 > 300) after 30";
  const { status, stderr } = bardo(["ask", "a.rules", question, "--method", "exact"], {
    cwd,
    env: { NODE_OPTIONS: "--max-old-space-size=500" },
  });
  expect([status, stderr]).toEqual([
    2,
    expect.stringMatching(/too big to solve exactly: it must follow `s\d` \(\d+ values so far\)/),
  ]);
});

test("counts stay right past 2^32 rebirths", async () => {
  const tally = await simulate(fromText("state n = 7\nrebirth: mark always"), { lives: 1, souls: 2 ** 32 + 5 });
  expect(tally.lives[0]).toMatchObject({
    rolled: 4_294_967_301,
    marks: { always: 4_294_967_301 },
    states: { n: { 7: 4_294_967_301 } },
  });
});
