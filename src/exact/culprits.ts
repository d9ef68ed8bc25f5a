import { FATE, type Variable, type VariableInfo } from "../program/program.js";
import { Tuples } from "../program/tuples.js";
import { upTo } from "../text/lists.js";
import { grouped } from "../text/numbers.js";

/** A name in the rules or the question that makes a solve big, with the values seen of it if they were counted. */
export interface Culprit {
  name: string;
  values?: number;
}

const MOST_SAMPLED = 200_000;

const once = (culprits: Culprit[]) =>
  culprits.filter(({ name }, at) => culprits.findIndex((one) => one.name === name) === at);

/** For too many paths within a life: the names that were `live`, those that are `carried` from life to life first. */
export function culpritsAmong(variables: readonly VariableInfo[], live: Variable[], carried: Variable[]): Culprit[] {
  const named = live.filter((variable) => !["engine", "temporary"].includes(variables[variable]!.origin));
  const ranked = named.toSorted((a, b) => Number(carried.includes(b)) - Number(carried.includes(a)));
  return once(ranked.map((variable) => ({ name: variables[variable]!.name })));
}

/** For too many states: the names with the most values among these tuples of `columns`. */
export function culpritsIn(
  variables: readonly VariableInfo[],
  columns: Variable[],
  { data, size, width }: Tuples,
): Culprit[] {
  const distinct = (item: number) =>
    new Set(upTo(Math.min(size, MOST_SAMPLED)).map((id) => data[id * width + item])).size;
  const counted = columns.flatMap((variable, item) => {
    const { name, origin } = variables[variable]!;
    return variable === FATE || origin === "temporary" ? [] : [{ name, values: distinct(item) }];
  });
  return once(counted.filter(({ values }) => values > 1).toSorted((a, b) => b.values - a.values));
}

/** For an error's message. */
export function sayCulprits(culprits: Culprit[]): string {
  const names = culprits
    .slice(0, 4)
    .map(({ name, values }) => `\`${name}\`${values ? ` (${grouped(values)} values so far)` : ""}`);
  return names.length > 0
    ? `it must follow ${names.join(", ")}${culprits.length > 4 ? " and more" : ""}`
    : "its dice have too many outcomes";
}
