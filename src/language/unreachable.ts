/** Ends a switch that gives nothing back, so that the type checker still demands a case for each kind. */
export function unreachable(value: never): never {
  throw new Error(`Unknown kind: ${JSON.stringify(value)}`);
}
