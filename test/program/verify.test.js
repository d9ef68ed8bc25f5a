import { describe, expect, test } from "vitest";
import { parseQuestions } from "../../src/answer/ask.js";
import { sliceFor } from "../../src/exact/sliced-program.js";
import { fromText, load } from "../../src/index.js";
import { lowerQuestions } from "../../src/lower/questions.js";
import { constant, read, set } from "../../src/program/build.js";
import { expandDice } from "../../src/program/expand.js";
import { bound } from "../../src/program/passes/bound.js";
import { liveSet, slice } from "../../src/program/passes/slice.js";
import { ENGINE_VARIABLES } from "../../src/program/program.js";
import { verify } from "../../src/program/verify.js";
import { shareRowMarks } from "../../src/simulate/row-marks.js";
import { lowerSystem } from "../../src/system/system.js";
import { BUNDLED, EXAMPLES } from "../helpers.js";
import { sampleRules } from "./helpers.js";

/** Each pass, on what the engines would give it. None may change its input. */
function verifyEveryPass(system) {
  const passed = (pass, input, ...rest) => {
    const before = JSON.stringify(input);
    const result = pass(input, ...rest);
    verify(result.program ?? result);
    expect(JSON.stringify(input)).toBe(before);
    return result.program ?? result;
  };
  for (const detail of ["story", "probes"]) verify(lowerSystem(system, [], detail).program);
  const lowered = lowerSystem(system);
  verify(lowered.program);
  const slots = [...lowered.symbols.slots.values()].map(({ variable }) => variable);
  const marks = slots.filter((variable) => lowered.program.variables[variable].origin === "mark");
  passed(shareRowMarks, lowered.program, marks, () => 0);

  const requests = parseQuestions(["mean(lives given alive) after 3"]).map((question) => ({ question }));
  const { program, queries } = lowerQuestions(lowered, requests);
  const asked = { ...program, after: [...program.after, ...queries[0].view] };
  verify(asked);
  for (const lives of [3, "ever"]) {
    const bounded = passed(bound, asked, lives);
    const expanded = passed(expandDice, passed(slice, bounded, liveSet(marks)));
    passed(slice, passed(bound, expanded, lives));
    passed(sliceFor, bounded, marks);
  }
}

test.each([...BUNDLED, ...EXAMPLES])("every pass keeps the invariants on %s", (name) => {
  expect(() => verifyEveryPass(load(name))).not.toThrow();
});

test("every pass keeps the invariants on random rules", () => {
  const texts = sampleRules(60);
  expect(texts.length).toBeGreaterThan(45);
  for (const text of texts) expect(() => verifyEveryPass(fromText(text)), text).not.toThrow();
});

describe("a malformed program is caught", () => {
  const variables = [...ENGINE_VARIABLES, { name: "x", origin: "local" }];
  const one = set(2, constant(1));
  const cases = (...ranges) => ranges.map((range) => ({ ranges: [range], body: [] }));
  test.each([
    [{ life: [set(2, read(2))] }, /x is read before/],
    [{ life: [{ do: "if", test: read(0), yes: [one], no: [] }, set(2, read(2))] }, /x is read before/],
    [{ life: [set(3, constant(1))] }, /not listed/],
    [{ life: [one, one] }, /two places/],
    [{ life: [{ do: "leave", label: 7 }] }, /outside its block/],
    [{ setup: [{ do: "end", fate: 1 }] }, /outside the life/],
    [{ after: [{ do: "roll", variable: 2, count: constant(1), faces: constant(6) }] }, /after the life/],
    [{ life: [{ do: "switch", subject: read(0), cases: cases([1, 3], [3, 4]), otherwise: [] }] }, /overlap/],
    [{ life: [set(2, constant(2 ** 31))] }, /32-bit/],
  ])("%#: %s", (parts, message) => {
    expect(() => verify({ variables, setup: [], life: [], after: [], ...parts })).toThrow(message);
  });
});
