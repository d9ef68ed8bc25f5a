import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inNewProcess, inRepository, milliseconds, printTable, times } from "./measure.js";

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index + 1)).join("\n");

/** Shapes of rules that the engines were not built around. `scale` is 1 for the usual size, and 10 for ten times that. */
const SHAPES: Record<string, (scale: number) => { rules: string; lives?: number; souls?: number }> = {
  "100-row table": (scale) => ({
    rules: `fate out\nrebirth:\n  on d${100 * scale}:\n${lines(100 * scale, (row) => `    ${row}: ${row % 20 ? `mark row${row}` : "end out"}`)}`,
  }),
  "5 state variables": (scale) => ({
    rules: `${lines(5 * scale, (one) => `state s${one} = d6`)}\nrebirth:\n${lines(5 * scale, (one) => `  if d6 > 4: s${one} = clamp(s${one} + d3 - 2 + (s${(one % (5 * scale)) + 1} > 3), 0, 9)`)}`,
  }),
  "10d6": (scale) => ({ rules: `rebirth: record sum = ${10 * scale}d6` }),
  "rare loop of 100 turns": (scale) => ({
    rules: `state gold = 0\nrebirth:\n  if d100 == 1:\n    while d${100 * scale} > 1: gold += 1`,
  }),
  "100 lives": (scale) => ({
    rules: "state luck = 50\nfate out\nrebirth:\n  luck += d3 - 2\n  if luck < 0: end out",
    lives: 100 * scale,
    souls: 200_000,
  }),
  "100,000 distinct values": (scale) => ({
    rules: `rebirth: record lot = d${100_000 * scale}`,
    lives: 1,
    souls: 400_000 * scale,
  }),
  "a million souls": (scale) => ({ rules: 'extends "nephilim"', souls: 1e6 * scale }),
};

const CALLS = { simulate: "bardo.simulate(system, options)", odds: "bardo.odds(system, options)" };

function benchShapes(): void {
  const rows = Object.entries(SHAPES).flatMap(([name, shape]) =>
    Object.entries(CALLS).map(([call, work]) => {
      const [usual, large] = [1, 10].map((scale) => {
        const { rules, lives = 10, souls = 1e6 } = shape(scale);
        return inNewProcess(
          `${work}.then(() => 0)`,
          `const system = bardo.fromText(${JSON.stringify(rules)}), options = { lives: ${lives}, souls: ${souls} }`,
        );
      });
      const cells = [usual!, large!].map(({ seconds, megabytes }) => [
        milliseconds(seconds),
        `${megabytes.toFixed(0)} MB`,
      ]);
      return [
        `${name}, ${call}`,
        ...cells.flat(),
        times(large!.seconds / usual!.seconds),
        times(large!.megabytes / usual!.megabytes),
      ];
    }),
  );
  printTable(
    "The library, at the usual size and at ten times that",
    ["input", "time", "peak", "10x: time", "peak", "time grew", "peak grew"],
    rows,
  );
}

function benchCommands(folder: string): void {
  const table = join(folder, "table.txt");
  writeFileSync(table, `d1000\n${lines(1000, (row) => `${row}. Omen number ${row}`)}`);
  const big = join(folder, "big.rules");
  const out = (name: string) => ["--out", join(folder, name)];
  const examples = readdirSync(inRepository("examples")).map((file) => inRepository(`examples/${file}`));
  const commands: [string, string[]][] = [
    ["--version", ["--version"]],
    ["ask bushes", ["ask", "bushes", "chance(zombie)"]],
    ["ask, from a file", ["ask", examples[0]!, "mean(lives) ever"]],
    ["ask, falling back to dice", ["ask", "nephilim", "mean(best_skill) after 8"]],
    ["odds vats", ["odds", "vats", "--lives", "5"]],
    ["odds nephilim", ["odds", "nephilim", "--lives", "12"]],
    ["simulate vats", ["simulate", "vats"]],
    ["trace --until", ["trace", "vats", "--until", "the_one and lives == 2"]],
    [
      "sweep, 400 cells",
      ["sweep", "vats", "mean(saves given alive) after 5", "--over", "start_level=0..19", "--over", "save_loss=1..20"],
    ],
    ["tune nephilim", ["tune", "nephilim", "chance(spent) after 8 is 10%", "--over", "start_ka", "--over", "ka_loss"]],
    ["compare vats", ["compare", "vats", "vats@campaign", "--lives", "5"]],
    ["play nephilim", ["play", "nephilim", "lowest chance(spent) after 8"]],
    ["lint vats", ["lint", "vats"]],
    ["lint nephilim", ["lint", "nephilim"]],
    ["check, all three systems", ["check", "bushes", "vats", "nephilim"]],
    ["check, all examples", ["check", ...examples]],
    ["report vats", ["report", "vats", ...out("vats")]],
    ["report nephilim", ["report", "nephilim", ...out("nephilim")]],
    ["report, all examples", ["report", ...examples, ...out("examples")]],
    ["chart, as PNG", ["chart", "vats", "fates", ...out("fates.png")]],
    ["new", ["new", join(folder, "new.rules")]],
    ["import, 1,000 rows", ["import", table, "--out", big]],
    ["odds, 1,000 rows", ["odds", big]],
    ["lint, 1,000 rows", ["lint", big]],
    ["check --update, 1,000 rows", ["check", big, "--update"]],
    ["report, 1,000 rows", ["report", big, ...out("big")]],
  ];
  const timed = commands.map(([name, args]) => {
    const spawn = `execFileSync(process.execPath, ${JSON.stringify([inRepository("dist/cli/main.js"), ...args])}, { stdio: "ignore" })`;
    return { name, ...inNewProcess(spawn, 'import { execFileSync } from "node:child_process"') };
  });
  printTable(
    "Whole commands",
    ["command", "time", "against --version"],
    timed.map(({ name, seconds }) => [name, milliseconds(seconds), times(seconds / timed[0]!.seconds)]),
  );
}

export function benchBreadth(): void {
  benchShapes();
  const folder = mkdtempSync(join(tmpdir(), "bardo-"));
  try {
    benchCommands(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
