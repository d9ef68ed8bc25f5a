import { availableParallelism } from "node:os";
import { load, simulate, type Tally } from "bardo";
import { geometricMean, median, sum } from "simple-statistics";
import { inNewProcess, inRepository, outputOf, printTable, times } from "./measure.js";

interface Timed {
  name: string;
  lives: number;
  /** Enough for about a second on one thread. */
  souls: number;
  play?: string;
}

/** By the C file that has their peers. */
const GROUPS: { title: string; peer: string; systems: Timed[] }[] = [
  {
    title: "The bundled systems",
    peer: "baseline",
    systems: [
      { name: "bushes", lives: 20, souls: 30e6 },
      { name: "vats", lives: 10, souls: 30e6 },
      { name: "nephilim", lives: 8, souls: 15e6 },
    ],
  },
  {
    title: "Uneven work",
    peer: "baseline-wide",
    systems: [
      { name: "campaign", lives: 20, souls: 5e6 },
      { name: "dying", lives: 10, souls: 20e6 },
      { name: "funnel", lives: 8, souls: 4e6 },
      { name: "stress", lives: 20, souls: 8e6 },
    ],
  },
  {
    title: "A party, a deck and a solved strategy",
    peer: "baseline-games",
    systems: [
      { name: "expedition", lives: 20, souls: 4e6 },
      { name: "modifiers", lives: 20, souls: 8e6 },
      { name: "pig", lives: 20, souls: 10e6, play: "lowest mean(lives) ever" },
    ],
  },
  {
    title: "Never tuned to",
    peer: "baseline-games",
    systems: [
      { name: "careers", lives: 8, souls: 40e6 },
      { name: "scores", lives: 20, souls: 8e6 },
      { name: "wounds", lives: 20, souls: 8e6 },
    ],
  },
];
const ROUNDS = 3;

function buildPeers(name: string): string[] {
  const built = ["gcc", "clang"].flatMap((compiler) => {
    const path = inRepository(`build/${name}-${compiler}`);
    const flags = ["-O3", "-march=native", inRepository(`bench/${name}.c`), "-o", path];
    return outputOf(compiler, flags) === undefined ? [] : [path];
  });
  if (built.length === 0) throw new Error("The baseline needs a C compiler: gcc or clang.");
  return built;
}

/** The mean of the first state after three lives, which the peer prints too. */
function meanAfterThree({ lives }: Tally): number {
  const histogram = Object.entries(Object.values(lives[2]!.states)[0]!);
  return sum(histogram.map(([value, souls]) => Number(value) * souls)) / sum(histogram.map(([, souls]) => souls));
}

/** Bardo against hand-written C, turn about, so that both meet the same noise. */
async function timeOne({ name, lives, souls, play }: Timed, peers: string[], cores: number) {
  const path = inRepository(`bench/${name}.rules`);
  const system = load(path, { play });
  const rounds: { c: number; one: number; all: number; rebirths: number }[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const inC = peers.map(
      (peer) =>
        JSON.parse(outputOf(peer, [name, String(souls / 5)])!) as { nsPerRebirth: number; meanAfterThree: number },
    );
    const one = await simulate(system, { lives, souls, threads: 1 });
    const all = await simulate(system, { lives, souls: souls * cores });
    const [mean, peerMean] = [meanAfterThree(one), inC[0]!.meanAfterThree];
    if (Math.abs(mean - peerMean) > 0.005 + 0.002 * mean)
      throw new Error(`${name}: Bardo's mean is ${mean}, and C's ${peerMean}.`);
    rounds.push({
      c: Math.min(...inC.map(({ nsPerRebirth }) => nsPerRebirth)),
      one: (1e9 * one.seconds) / one.rebirths,
      all: (1e9 * all.seconds) / all.rebirths,
      rebirths: one.rebirths,
    });
  }
  const billion = { lives, play, souls: Math.ceil((1e9 * souls) / rounds[0]!.rebirths) };
  const { megabytes } = inNewProcess(
    `bardo.simulate(${JSON.stringify(path)}, ${JSON.stringify(billion)}).then(({ rebirths }) => rebirths)`,
  );
  const ns = (key: "c" | "one") => median(rounds.map((round) => round[key])).toFixed(1);
  const ratio = (over: "c" | "one", under: "one" | "all") => median(rounds.map((round) => round[over] / round[under]));
  const againstC = ratio("c", "one");
  return {
    againstC,
    row: [name, ns("c"), ns("one"), times(againstC), times(ratio("one", "all")), `${megabytes.toFixed(0)} MB`],
  };
}

export async function benchSimulating(): Promise<void> {
  const cores = availableParallelism();
  const head = ["system", "C ns", "1 thread ns", "against C", `${cores} threads against 1`, "peak, 1e9 rebirths"];
  const ratios: number[] = [];
  for (const { title, peer, systems } of GROUPS) {
    const peers = buildPeers(peer);
    const rows: string[][] = [];
    for (const system of systems) {
      const { againstC, row } = await timeOne(system, peers, cores);
      ratios.push(againstC);
      rows.push(row);
    }
    printTable(`${title}: per rebirth with everything tallied (medians of ${ROUNDS} rounds)`, head, rows);
  }
  const range = `${times(Math.min(...ratios))} to ${times(Math.max(...ratios))}`;
  console.log(`\nAgainst C over all systems: ${range}, with a geometric mean of ${times(geometricMean(ratios))}.`);
}
