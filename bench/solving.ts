import { median } from "simple-statistics";
import { inNewProcess, inRepository, milliseconds, outputOf, printTable, times } from "./measure.js";

interface Peer {
  system: string;
  /** If they are not in a file of that name. */
  rules?: string;
  question?: string;
  value: number;
  seconds: number;
}

const ROUNDS = 3;
const WARM_UP =
  'for (let count = 3; count < 23; count++) for (const dice of ["d4", "d4kh2", "d4cs>=2"]) await bardo.ask(bardo.fromText(`rebirth: record r = ${count}${dice}`), "distribution(r)", { fractions })';

function icepool(script: string): Peer[] | undefined {
  const rounds = Array.from({ length: ROUNDS }, () =>
    outputOf("python3", [inRepository(`bench/${script}`)])
      ?.trim()
      .split("\n")
      .map((line) => JSON.parse(line) as Peer),
  );
  return rounds[0]?.map((peer, index) => ({ ...peer, seconds: median(rounds.map((round) => round![index]!.seconds)) }));
}

/** A system's solve is the first in its process. Each includes reading the rules' text. */
function timeSolve(peer: Peer, fractions: boolean): number {
  const rules =
    peer.question && !peer.rules
      ? `readFileSync(${JSON.stringify(inRepository(`bench/${peer.system}.rules`))}, "utf8")`
      : JSON.stringify(peer.rules ?? `rebirth: record r = ${peer.system}`);
  const work = `bardo.ask(bardo.fromText(${rules}), ${JSON.stringify(peer.question ?? "distribution(r)")}, { method: "exact", fractions: ${fractions} })`;
  const rounds = Array.from({ length: ROUNDS }, () =>
    inNewProcess<[{ value?: number; distribution?: { value: number; chance: number }[] }]>(
      work,
      `import { readFileSync } from "node:fs"; const fractions = ${fractions}; ${peer.question ? "" : WARM_UP}`,
    ),
  );
  const [{ value, distribution }] = rounds[0]!.result;
  const mean = value ?? distribution!.reduce((sum, one) => sum + one.value * one.chance, 0);
  if (Math.abs(mean - peer.value) > 1e-9)
    throw new Error(`${peer.system}: Bardo's answer is ${mean}, and icepool's ${peer.value}.`);
  return median(rounds.map(({ seconds }) => seconds));
}

export function benchSolving(): void {
  const peers = ["icepool_peer.py", "icepool_hands.py", "icepool_pools.py"].flatMap((script) => icepool(script) ?? []);
  if (peers.length === 0)
    return console.log("\nSolving was left out: python3 cannot import icepool. Install it, or put it on PYTHONPATH.");
  const rows = peers.map((peer) => {
    const ours = [false, true].map((fractions) => timeSolve(peer, fractions));
    return [
      `${peer.system} ${peer.question ?? ""}`,
      milliseconds(peer.seconds),
      ...ours.flatMap((seconds) => [milliseconds(seconds), times(peer.seconds / seconds)]),
    ];
  });
  printTable(
    `Solving (medians of ${ROUNDS} new processes)`,
    ["question", "icepool", "Bardo", "against icepool", "with fractions", "against icepool"],
    rows,
  );
}
