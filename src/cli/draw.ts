import type { Figure } from "../figures/figure.js";
import { note } from "./print.js";

type Figures = typeof import("../figures/tuning.js");

/** Checks `--out` before any work is done, and gives what draws the result. */
export async function drawerFor({
  out,
  force,
}: {
  out?: string;
  force?: boolean;
}): Promise<(make: (figures: Figures) => Figure) => Promise<void>> {
  if (out === undefined) return async () => {};
  const [{ checkChart, writeChart }, figures] = await Promise.all([
    import("../node/chart.js"),
    import("../figures/tuning.js"),
  ]);
  checkChart(out, { force });
  return async (make) => {
    await writeChart(make(figures), out, { force });
    note(`Wrote ${out}`);
  };
}
