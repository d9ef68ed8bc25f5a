import chiSquaredCdf from "@stdlib/stats-base-dists-chisquare-cdf";
import { expect } from "vitest";

/** Pearson's test, at one in a million on either side. Rare values share a cell. */
export function expectFits(counts, chances) {
  const total = Object.values(counts).reduce((a, b) => a + b);
  const cells = [...chances]
    .filter(([, chance]) => chance * total >= 10)
    .map(([value, chance]) => [counts[value] ?? 0, chance * total]);
  const rest = [0, 1].map((side) => cells.reduce((left, cell) => left - cell[side], total));
  expect(Math.abs(rest[0] - rest[1])).toBeLessThanOrEqual(
    6 * Math.sqrt(Math.abs(rest[1])) + (rest[1] > 1e-3 ? 4 : 0.01),
  );
  if (cells.length > 1)
    expectChiSquared(
      cells.reduce((sum, [seen, due]) => sum + (seen - due) ** 2 / due, 0),
      cells.length - 1,
    );
}

export function expectChiSquared(statistic, freedom) {
  const below = chiSquaredCdf(statistic, freedom);
  expect(below).toBeLessThan(1 - 1e-6);
  if (freedom > 5) expect(below).toBeGreaterThan(1e-6);
}
