import { BardoError, bundledNames, load, type Page, report, sayPercent, writeSite } from "bardo";
import { Piscina } from "piscina";
import { campaigns } from "./campaigns.js";
import { rolledSoFar } from "./dice.js";
import { ka } from "./ka.js";
import { levels } from "./levels.js";
import { readings } from "./readings.js";
import type { SolvedPage } from "./solving.js";
import { survival } from "./survival.js";
import { zombies } from "./zombies.js";

const folder = process.argv[2] ?? "reports";
const solver = new Piscina<SolvedPage, Page>({ filename: new URL("solving.js", import.meta.url).href, maxThreads: 2 });
const solving = Promise.all([solver.run("best-play"), solver.run("nephilim")]);
const reportOn = async (name: string) => (name === "nephilim" ? (await solving)[1] : report(name));
const bestPlay = async () => (await solving)[0];
const makers = [
  survival,
  zombies,
  levels,
  campaigns,
  ka,
  readings,
  bestPlay,
  ...bundledNames().map((name) => () => reportOn(name)),
];

try {
  const pages: Page[] = [];
  for (const make of makers) {
    pages.push(await make());
    console.error(`${pages.length} of ${makers.length}: ${pages.at(-1)!.title}`);
  }
  const { rebirths, intervals, held } = rolledSoFar;
  const [count, all] = [rebirths, intervals].map((number) => number.toLocaleString("en"));
  const footnote = `${count} rebirths were simulated, to check the exact curves against the dice. Of the dice's ${all} intervals, ${sayPercent(held / intervals)} hold the exact answer. Each should 95% of the time; those along one curve share their souls, so they tend to miss together.`;
  const index = await writeSite(folder, pages, {
    index: {
      title: "The odds of death and rebirth",
      summary: "Three ways to bring a character back: resurrection bushes, clone vats and a Nephilim's past lives.",
      footnote,
    },
    opensOn: load("bushes", { set: { start_level: 8 } }),
  });
  console.log(`Simulated ${count} rebirths. Open ${index}`);
} catch (error) {
  if (!(error instanceof BardoError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
