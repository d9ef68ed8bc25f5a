import { cpus } from "node:os";
import { benchBreadth } from "./breadth.js";
import { benchNotebook } from "./notebook.js";
import { benchChains, benchPlaying } from "./prism.js";
import { benchSimulating } from "./simulating.js";
import { benchSolving } from "./solving.js";

const PARTS: Record<string, () => void | Promise<void>> = {
  simulating: benchSimulating,
  solving: benchSolving,
  chains: benchChains,
  playing: benchPlaying,
  breadth: benchBreadth,
  notebook: benchNotebook,
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (wanted.some((part) => !(part in PARTS))) throw new Error(`The parts are ${Object.keys(PARTS).join(", ")}.`);
console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
for (const part of wanted) await PARTS[part]!();
