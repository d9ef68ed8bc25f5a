import {
  curves,
  factOf,
  fateColor,
  type Figure,
  load,
  noteOn,
  type Page,
  pointsByLife,
  sayNumber,
  sayPercent,
  type System,
  sayShort as say,
} from "bardo";
import { byLevel, most, range, SHARE, variantsOf } from "./common.js";
import { checkEach, lastOf, linesOf } from "./dice.js";

const LIVES = 12;
const LEVELS = range(0, 20);
const VARIANT_LEVEL = 5;
/** The post gives no census, so this mix is an assumption: how many of the dead have each level. */
const GROVE = { 0: 60, 1: 20, 2: 10, 3: 5, 5: 3, 9: 2 };
const [ZOMBIE, FREED] = [fateColor(0), fateColor(1)];

/** The chance of each number of hits, from none up, among independent tries with these chances. */
const hitsAmong = (chances: number[]): number[] =>
  chances.reduce(
    (odds, chance) => [...odds, 0].map((same, hits) => same * (1 - chance) + (odds[hits - 1] ?? 0) * chance),
    [1],
  );

async function grove() {
  const levels = Object.entries(GROVE).flatMap(([level, dead]) => Array<number>(dead).fill(Number(level)));
  const chances = async (fate: string) =>
    (await byLevel("bushes", `chance(${fate})`, levels)).answers.map(({ value }) => value!);
  const [zombies, freed, reborn] = [await chances("zombie"), await chances("freed"), await chances("alive")];
  const mean = (some: number[]) =>
    sayNumber(
      some.reduce((sum, chance) => sum + chance),
      0,
      3,
    );
  const odds = hitsAmong(zombies);
  const atMost = (count: number) => odds.slice(0, count + 1).reduce((sum, chance) => sum + chance);
  const [fewest, low, high, greatest] = [0.0005, 0.05, 0.95, 0.9995].map((share) =>
    odds.findIndex((_, count) => atMost(count) >= share),
  );
  const mix = Object.entries(GROVE).map(([level, dead]) => `${dead} of level ${level}`);
  return {
    fact: {
      number: mean(zombies),
      text: `zombies rise, on average, in a grove that takes in ${levels.length} dead of mixed levels.`,
    },
    blocks: [
      { flag: "Assumed", text: `The grove takes in ${mix.join(", ")}.` },
      `Its keepers should expect ${mean(zombies)} zombies, ${mean(reborn)} reborn and ${mean(freed)} freed. The zombies number from ${low} to ${high} in ${sayPercent(atMost(high!) - atMost(low! - 1))} of such harvests.`,
      {
        kind: "columns",
        id: "grove",
        title: `Zombies among ${levels.length} dead`,
        note: `Counts one death each, rolled independently. Solved exactly. The ${sayPercent(1 - atMost(greatest!) + atMost(fewest! - 1))} of harvests beyond these ends are not drawn.`,
        xLabel: "Zombies",
        valueLabel: "Chance",
        unit: "chance",
        series: [
          { label: "Chance", color: ZOMBIE, points: range(fewest!, greatest!).map((x) => ({ x, value: odds[x]! })) },
        ],
      },
    ] satisfies Page["opening"],
  };
}

export async function zombies(): Promise<Page> {
  const questions = LEVELS.slice(0, 13).map((level) => `chance(zombie) with start_level = ${level}`);
  const byLife = await curves("bushes", questions, { lives: LIVES });
  const starts = [0, 1, 3, 5, 10].map((level): [string, System] => [
    `Level ${level}`,
    load("bushes", { set: { start_level: level } }),
  ]);
  const [some] = await checkEach(starts, ["chance(zombie)"], LIVES);
  const [variants] = await checkEach(
    variantsOf("bushes", undefined, { start_level: VARIANT_LEVEL }),
    ["chance(zombie)"],
    LIVES,
  );
  const kindest = most(variants!, (curve) => -lastOf(curve).value!);
  const [zombie, freed] = [
    await byLevel("bushes", "chance(zombie) ever", LEVELS),
    await byLevel("bushes", "chance(freed) ever", LEVELS),
  ];
  const turn = LEVELS.find((level) => freed.answers[level]!.value! > zombie.answers[level]!.value!)!;
  const harvest = await grove();
  const longRun: Figure = {
    kind: "shares",
    id: "long-run",
    finding: `Below level ${turn}, the bushes make more zombies than they set souls free`,
    title: "How souls end in the long run, by starting level",
    note: noteOn([...zombie.answers, ...freed.answers]),
    xLabel: "Starting level",
    ...SHARE,
    series: [
      { label: zombie.answers[0]!.label!, color: ZOMBIE, points: zombie.points },
      { label: freed.answers[0]!.label!, color: FREED, points: freed.points },
    ],
  };

  return {
    name: "zombies",
    lead: longRun,
    notebook: { systems: [load("bushes")], lives: LIVES },
    title: "Zombie rates",
    summary:
      "Who rises as a zombie from the resurrection bushes, who is freed, and what a grove's keepers should expect.",
    opening: [
      {
        facts: [
          ...[0, 1].map((level) =>
            factOf(byLife[level]![0]!, `of level ${level} dead rise as zombies at their first death`),
          ),
          {
            number: `Level ${turn}`,
            text: "is the lowest from which a soul is likelier to be freed, in the end, than to rise as a zombie.",
          },
          harvest.fact,
        ],
      },
    ],
    sections: [
      {
        heading: "By level and life",
        blocks: [
          `Within ${LIVES} lives, the share that has risen is ${some!
            .slice(-2)
            .map((curve) => `${say(lastOf(curve))} from ${curve.label.toLowerCase()}`)
            .join(" and ")}.`,
          {
            id: "by-life",
            title: "Zombies so far, from five starting levels",
            ...SHARE,
            ...linesOf(some!, "all souls"),
          },
          {
            kind: "heat",
            id: "by-level",
            title: "Zombies so far, by starting level and life",
            note: noteOn(byLife.flat()),
            xLabel: "Lives",
            seriesLabel: "Starting level",
            ...SHARE,
            series: byLife.map((curve, level) => ({ label: String(level), points: pointsByLife(curve) })),
          },
        ],
      },
      {
        heading: "Zombie or freed",
        blocks: [
          `With no levels earned between deaths, ${say(freed.answers[turn]!)} of souls that start at level ${turn} are freed in the end, and ${say(freed.answers.at(-1)!)} of those that start at level ${LEVELS.at(-1)}.`,
          longRun,
        ],
      },
      { heading: "In the grove", blocks: harvest.blocks },
      {
        heading: "Variants",
        blocks: [
          `From level ${VARIANT_LEVEL}, “${kindest.label}” makes the fewest zombies in ${LIVES} lives: ${say(lastOf(kindest))}, against ${say(lastOf(variants![0]!))} by default.`,
          {
            id: "variants",
            title: `Zombies so far from level ${VARIANT_LEVEL}, by variant`,
            ...SHARE,
            ...linesOf(variants!, "all souls"),
          },
        ],
      },
    ],
  };
}
