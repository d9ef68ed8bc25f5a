import { median } from "simple-statistics";
import { inNewProcess, inRepository, milliseconds, outputOf, printTable, times } from "./measure.js";

const ROUNDS = 3;
const GOALS = [100, 500, 1000];
const PROPERTY = 'R{"turns"}min=? [ F !short ]';
/** Gauss-Seidel by components is the quickest of PRISM's methods on the larger games, and the sparse engine on the smallest. */
const ENGINES = [
  ["-explicit", "-topological", "-gs"],
  ["-sparse", "-gs"],
];

/** PRISM's own times for building and checking the model, which leave out its start. */
function prism(goal: number, engine: string[]): { value: number; seconds: number } | undefined {
  const words = [
    inRepository("bench/pig.prism"),
    "-const",
    `goal=${goal}`,
    "-pf",
    PROPERTY,
    "-javamaxmem",
    "4g",
    "-maxiters",
    "100000",
  ];
  const output = outputOf(process.env.PRISM ?? "prism", [...words, ...engine]);
  const numberAfter = (label: string) => Number(new RegExp(`${label}: ([\\d.]+)`).exec(output!)?.[1]);
  if (output === undefined) return undefined;
  return { value: numberAfter("Result"), seconds: numberAfter("model construction") + numberAfter("model checking") };
}

export function benchPlaying(): void {
  if (!prism(10, ENGINES[0]!))
    return console.log("\nBest play was left out: put `prism` on the path, or its place in PRISM.");
  const rows = GOALS.map((goal) => {
    const question = `lowest mean(lives) ever with goal = ${goal}`;
    const rounds = Array.from({ length: ROUNDS }, () => ({
      theirs: ENGINES.slice(0, goal > 100 ? 1 : undefined).map((engine) => prism(goal, engine)!),
      ours: inNewProcess<[{ value: number }]>(`bardo.ask("bench/pig.rules", ${JSON.stringify(question)})`),
    }));
    const { theirs, ours } = rounds[0]!;
    // PRISM stops iterating when its values change by less than a millionth.
    if (!(Math.abs(ours.result[0].value / theirs[0]!.value - 1) < 1e-3))
      throw new Error(`Pig to ${goal}: Bardo's answer is ${ours.result[0].value}, and PRISM's ${theirs[0]!.value}.`);
    const peer = median(rounds.map((round) => Math.min(...round.theirs.map(({ seconds }) => seconds))));
    const own = median(rounds.map((round) => round.ours.seconds));
    return [
      `Pig to ${goal}`,
      milliseconds(peer),
      milliseconds(own),
      times(peer / own),
      `${ours.megabytes.toFixed(0)} MB`,
    ];
  });
  printTable(
    `Best play (medians of ${ROUNDS} new processes)`,
    ["game", "PRISM", "Bardo", "against PRISM", "peak memory"],
    rows,
  );
}
