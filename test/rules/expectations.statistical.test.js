import { describe, expect, test } from "vitest";
import { ask, load } from "../../src/index.js";
import { BUNDLED, EXAMPLES } from "../helpers.js";

const SOULS = 1_000_000;

/** The least and the most that a claim allows. */
function allowed(claim) {
  if (claim.kind === "between") return [claim.low, claim.high];
  return [claim.value - (claim.within ?? 1e-9), claim.value + (claim.within ?? 1e-9)];
}

describe.each([...BUNDLED, ...EXAMPLES].map((name) => [name.replace(/.*[\\/]/, ""), load(name)]))("%s", (_, system) => {
  test.each(system.rules.expectations.map(({ question, claim }) => [question.text, claim.text, question, claim]))(
    "%s is %s",
    async (text, __, { statistic, share, seeks }, claim) => {
      const [least, most] = allowed(claim);
      const [exact] = await ask(system, text, { method: "exact" });
      expect(exact.value).toBeGreaterThanOrEqual(least);
      expect(exact.value).toBeLessThanOrEqual(most);
      if (exact.fraction && /^\d+\/\d+$/.test(claim.text)) expect(exact.fraction).toBe(claim.text);

      const [rolled] = await ask(system, text, { method: "simulate", souls: SOULS });
      const rewritten = async (name) =>
        (
          await ask(system, text.replace(/^[\w ]+\((?:\d+%,)?/, `${name}(`), { method: "exact", play: seeks && text })
        )[0];
      if (statistic === "median" || statistic === "quantile") {
        // Where the cumulative chance is exactly the share, dice may fall on either side.
        const { distribution } = await rewritten("distribution");
        const reached = distribution
          .filter(({ value }) => value <= exact.value)
          .reduce((sum, { chance }) => sum + chance, 0);
        const next = distribution.find(({ value }) => value > exact.value).value;
        expect(Math.abs(reached - share) < 1e-12 ? [exact.value, next] : [exact.value]).toContain(rolled.value);
        return;
      }
      const spread =
        statistic === "chance" ? Math.sqrt(exact.value * (1 - exact.value)) : (await rewritten("sd")).value;
      expect(Math.abs(rolled.value - exact.value)).toBeLessThanOrEqual((5 * spread) / Math.sqrt(SOULS * exact.share));
    },
  );
});
