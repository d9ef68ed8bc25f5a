import {
  type Answer,
  ask,
  curves,
  factOf,
  type Figure,
  fromText,
  noteOn,
  type Page,
  pointOf,
  pointsByLife,
  sayShort as say,
  type System,
} from "bardo";
import { most, range } from "./common.js";

const SEATS = 4;
const ADVENTURES = 30;
const TOP_LEVEL = 20;
/** The chance of dying in an adventure, in percent; and the mean number of adventures that earn a level. */
const DEADLINESS = [2, 5, 10, 20];
const PACES = [1, 2, 3, 5, 10];
const USUAL = { deadliness: 10, pace: 3 };
const EXACT = { method: "exact", fractions: false } as const;
const LOST = "members(not alive)";

const rulesUnder = (base: string) => `extends "${base}"
param start_level = 1 "Level at the start of the campaign"
param deadliness = ${USUAL.deadliness} "Chance of dying in an adventure, in percent"
param pace = ${USUAL.pace} "Adventures that earn a level, on average"

party ${SEATS}

adventure:
  each member:
    if d% <= deadliness: rebirth()
    elif level < ${TOP_LEVEL} and d(pace) == 1: level += 1
`;

interface Campaign {
  id: string;
  name: string;
  color: number;
  /** The mean number of characters lost, by deadliness and then by pace. */
  grid: Answer[][];
  /** By adventure, in the usual game. */
  someone: Answer[];
  everyone: Answer[];
  spread: Answer;
}

async function campaignUnder(id: string, name: string, color: number): Promise<Campaign> {
  const system: System = fromText(rulesUnder(id));
  const meanLost = (deadliness: number, pace: number) =>
    `mean(${LOST}) after ${ADVENTURES} with deadliness = ${deadliness}, pace = ${pace}`;
  const grid: Answer[][] = [];
  for (const deadliness of DEADLINESS)
    grid.push(
      await ask(
        system,
        PACES.map((pace) => meanLost(deadliness, pace)),
        EXACT,
      ),
    );
  const questions = [`chance(${LOST} > 0)`, `chance(${LOST} == ${SEATS})`, `distribution(${LOST})`];
  const [someone, everyone, spreads] = await curves(system, questions, { ...EXACT, lives: ADVENTURES, from: 0 });
  return { id, name, color, grid, someone: someone!, everyone: everyone!, spread: spreads!.at(-1)! };
}

const usualRow = ({ grid }: Campaign) => grid[DEADLINESS.indexOf(USUAL.deadliness)]!;

function gridFigure({ id, name, grid }: Campaign): Figure {
  return {
    kind: "lines",
    id: `${id}-lost`,
    title: `Under ${name}: characters lost, of ${SEATS}`,
    note: noteOn(grid.flat()),
    xLabel: "Adventures that earn a level",
    valueLabel: `Mean lost in ${ADVENTURES} adventures`,
    unit: "number",
    series: DEADLINESS.map((deadliness, row) => ({
      label: `${deadliness}% die each time`,
      points: PACES.map((pace, column) => pointOf(pace, grid[row]![column]!)),
    })),
  };
}

function sayPace(campaign: Campaign): string {
  const cases = usualRow(campaign).map((answer, column) => ({ answer, pace: PACES[column]! }));
  const [best, worst] = [-1, 1].map((sign) => most(cases, ({ answer }) => sign * answer.value!));
  const every = ({ pace }: { pace: number }) => (pace === 1 ? "every adventure" : `every ${pace} adventures`);
  return `Under ${campaign.name}, the fewest are lost with a level ${every(best!)} (${say(best!.answer)}), and the most with one ${every(worst!)} (${say(worst!.answer)}).`;
}

export async function campaigns(): Promise<Page> {
  const both = [await campaignUnder("bushes", "the bushes", 0), await campaignUnder("vats", "the vats", 1)];
  const byAdventure = (id: "someone" | "everyone"): Figure => ({
    kind: "lines",
    id: `losing-${id}`,
    title: `The chance of having lost ${id}`,
    note: noteOn(both.flatMap((campaign) => campaign[id])),
    xLabel: "Adventures",
    valueLabel: "Share of all parties",
    unit: "chance",
    series: both.map(({ name, color, ...curve }) => ({
      label: `Under ${name}`,
      color,
      points: pointsByLife(curve[id]),
    })),
  });
  const howMany: Figure = {
    kind: "bars",
    id: "how-many",
    finding: `A party loses someone for good ${both.map(({ name, someone }) => `${say(someone.at(-1)!)} of the time under ${name}`).join(", and ")}`,
    title: `How many of ${SEATS} players lose a character in ${ADVENTURES} adventures`,
    note: noteOn(both.map(({ spread }) => spread)),
    xLabel: "Players who lose one",
    valueLabel: "Share of all parties",
    unit: "chance",
    series: both.map(({ name, color, spread }) => ({
      label: `Under ${name}`,
      color,
      points: range(0, SEATS).map((lost) => ({
        x: lost === 0 ? "None" : `${lost} of ${SEATS}`,
        value: spread.distribution!.find(({ value }) => value === lost)?.chance ?? 0,
      })),
    })),
  };

  return {
    name: "campaigns",
    lead: howMany,
    title: "Campaigns",
    summary: `How many of ${SEATS} players lose a character for good over ${ADVENTURES} adventures, under the bushes and under the vats.`,
    opening: [
      {
        facts: both.flatMap((campaign) => [
          factOf(
            usualRow(campaign)[PACES.indexOf(USUAL.pace)]!,
            `of ${SEATS} characters are lost for good under ${campaign.name}, on average`,
          ),
          factOf(campaign.someone.at(-1)!, `of parties lose someone under ${campaign.name}`),
        ]),
      },
      {
        flag: "Assumed",
        text: `Neither source says how often characters die. Here each starts at level 1, and dies in an adventure ${USUAL.deadliness}% of the time. One who does not die gains a level one time in ${USUAL.pace}, up to level ${TOP_LEVEL}. Deaths are independent, every body is brought back, and only each player's first character is followed.`,
      },
    ],
    sections: [
      { heading: "How many are lost", blocks: [howMany, [byAdventure("someone"), byAdventure("everyone")]] },
      {
        heading: "Deadliness and pace",
        blocks: [
          `The bushes take those who die with no level to lose, and free more as levels rise. The vats take none below level 7. Suppose that ${USUAL.deadliness}% die in each adventure. ${both.map(sayPace).join(" ")}`,
          both.map(gridFigure),
        ],
      },
      {
        heading: "The rules",
        blocks: [
          "The campaign under the vats is the same, but extends them in place of the bushes.",
          { source: { file: "campaign.rules", text: rulesUnder("bushes") } },
        ],
      },
    ],
  };
}
