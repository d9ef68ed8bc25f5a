import { median } from "simple-statistics";
import { inNewProcess, inRepository, milliseconds, outputOf, printTable, times } from "./measure.js";

const ROUNDS = 3;

/** One question, for Bardo and for PRISM, at several values of one setting. */
interface Contest {
  title: string;
  model: string;
  setting: string;
  sizes: number[];
  question: string;
  property: string;
  /** PRISM's options for each way that it is tried. The quickest counts. */
  engines: (size: number) => string[][];
  /** How far the two may differ, relatively, since PRISM stops iterating when its values change little. */
  tolerance: number;
}

const BY_COMPONENTS = ["-explicit", "-topological", "-gs"];
const SPARSE = ["-sparse", "-gs"];

const PIG: Contest = {
  title: "Best play",
  model: "pig",
  setting: "goal",
  sizes: [100, 500, 1000],
  question: "lowest mean(lives) ever",
  property: 'R{"turns"}min=? [ F !short ]',
  engines: (goal) => (goal > 100 ? [BY_COMPONENTS] : [BY_COMPONENTS, SPARSE]),
  tolerance: 1e-3,
};

const DRIFT: Contest = {
  title: "Large chains",
  model: "drift",
  setting: "top",
  sizes: [30, 60, 150],
  question: "chance(dead) ever",
  property: "P=? [ F body <= 0 ]",
  engines: () => [[...SPARSE, "-epsilon", "1e-10"]],
  tolerance: 1e-6,
};

/** PRISM's own times for building and checking the model, which leave out its start. */
function prism({ model, setting, property }: Contest, size: number, engine: string[]) {
  const words = [inRepository(`bench/${model}.prism`), "-const", `${setting}=${size}`, "-pf", property];
  const limits = ["-javamaxmem", "4g", "-maxiters", "1000000"];
  const output = outputOf(process.env.PRISM ?? "prism", [...words, ...limits, ...engine]);
  if (output === undefined) return undefined;
  const numberAfter = (label: string) => Number(new RegExp(`${label}: ([\\d.]+)`).exec(output)?.[1]);
  return { value: numberAfter("Result"), seconds: numberAfter("model construction") + numberAfter("model checking") };
}

/** Like PRISM's, Bardo's time starts once the file is read. */
const timeAsking = (model: string, question: string) =>
  inNewProcess<[{ value: number }]>(
    `bardo.ask(system, ${JSON.stringify(question)}, { method: "exact" })`,
    `const system = bardo.load("bench/${model}.rules")`,
  );

function benchAgainstPrism(contest: Contest): void {
  const { title, model, setting, sizes, question, engines, tolerance } = contest;
  if (!prism(contest, 10, SPARSE))
    return console.log(`\n${title} was left out: put \`prism\` on the path, or its place in PRISM.`);
  const rows = sizes.map((size) => {
    const name = `${model}, ${setting} = ${size}`;
    const rounds = Array.from({ length: ROUNDS }, () => ({
      theirs: engines(size).map((engine) => prism(contest, size, engine)!),
      ours: timeAsking(model, `${question} with ${setting} = ${size}`),
    }));
    const { theirs, ours } = rounds[0]!;
    if (!(Math.abs(ours.result[0].value / theirs[0]!.value - 1) < tolerance))
      throw new Error(`${name}: Bardo's answer is ${ours.result[0].value}, and PRISM's ${theirs[0]!.value}.`);
    const peer = median(rounds.map((round) => Math.min(...round.theirs.map(({ seconds }) => seconds))));
    const own = median(rounds.map((round) => round.ours.seconds));
    return [name, milliseconds(peer), milliseconds(own), times(peer / own), `${ours.megabytes.toFixed(0)} MB`];
  });
  printTable(
    `${title} (medians of ${ROUNDS} new processes)`,
    ["model", "PRISM", "Bardo", "against PRISM", "peak memory"],
    rows,
  );
}

export const benchPlaying = (): void => benchAgainstPrism(PIG);

export function benchChains(): void {
  benchAgainstPrism(DRIFT);
  benchAgainstPrism({ ...DRIFT, title: "Large chains that cannot be split", model: "drift-tied" });
  const { seconds, megabytes } = timeAsking("drift-three", DRIFT.question);
  console.log(`Three states that drift together: ${milliseconds(seconds)}, ${megabytes.toFixed(0)} MB.`);
}
