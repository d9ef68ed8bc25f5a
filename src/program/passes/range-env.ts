import type { Range, Variable } from "../program.js";
import { hull } from "./ranges.js";

const PAGE = 32;

/** The range of each variable at one point of a program. Immutable, in pages that copies share, so that branches are cheap to fork and join. */
export class RangeEnv {
  constructor(private readonly pages: (Range | undefined)[][] = []) {}

  /** An environment in which these variables have these ranges. */
  static of(variables: Variable[], rangeAt: (index: number) => Range): RangeEnv {
    return variables.reduce((env, variable, index) => env.with(variable, rangeAt(index)), new RangeEnv());
  }

  get(variable: Variable): Range | undefined {
    return this.pages[Math.floor(variable / PAGE)]?.[variable % PAGE];
  }

  with(variable: Variable, range: Range): RangeEnv {
    const pages = this.pages.slice();
    const index = Math.floor(variable / PAGE);
    while (pages.length <= index) pages.push([]);
    const page = pages[index]!.slice();
    page[variable % PAGE] = range;
    pages[index] = page;
    return new RangeEnv(pages);
  }

  /** What holds on either of two paths. */
  static join(a: Path, b: Path): Path {
    if (!a || !b || a === b) return a ?? b;
    const pages = a.pages.slice();
    b.pages.forEach((theirs, index) => {
      if (pages[index] === theirs) return;
      const page = pages[index]?.slice() ?? [];
      theirs.forEach((range, at) => {
        if (range && range !== page[at]) page[at] = hull(page[at], range);
      });
      pages[index] = page;
    });
    return new RangeEnv(pages);
  }
}

/** What holds along a path; `undefined` if no soul takes it. */
export type Path = RangeEnv | undefined;
