import {
  type Answer,
  ask,
  type Block,
  curves,
  factOf,
  type Figure,
  load,
  noteOn,
  type Page,
  play,
  pointOf,
  pointsByLife,
  sayShort as say,
  tradeOffFigure,
} from "bardo";
import { SHARE } from "./common.js";

const LIVES = 8;
const DICE = ["d6", "d8", "d10", "2d6"];
const EXACT = { method: "exact", fractions: false } as const;
const SURVIVE = `lowest chance(spent) after ${LIVES}`;
/** A trade-off takes a dozen solves, so it looks less far ahead. */
const TRADE_LIVES = 3;
const HOARD_LIVES = 12;
const HOARDING = { ka_share: 100, spells_per_life: 0, try_to_stay: false };

/** The share that is spent under usual and careful play, for each die lost at death. */
async function survival() {
  const spent = (aim: string) =>
    ask(
      "nephilim",
      DICE.map((die) => `${aim} with ka_loss = ${die}`),
      EXACT,
    );
  const usual = await spent(`chance(spent) after ${LIVES}`);
  const careful = await spent(SURVIVE);
  const pointsOf = (answers: Answer[]) => answers.map((answer, index) => pointOf(`Lose ${DICE[index]}`, answer));
  const figure: Figure = {
    kind: "bars",
    id: "careful",
    title: `Spent within ${LIVES} lives, by the die lost at death`,
    note: noteOn([...usual, ...careful]),
    xLabel: "Die lost at death",
    ...SHARE,
    series: [
      { label: "Usual play", points: pointsOf(usual) },
      { label: "Careful play", points: pointsOf(careful) },
    ],
  };
  const { decisions, verdict } = await play("nephilim", `${SURVIVE} with ka_loss = ${DICE.at(-1)}`);
  const rows = decisions.map(({ label, words, remarks }) => [label, words, remarks[0] ?? ""]);
  const pairs = DICE.map((die, index) => `${say(usual[index]!)} to ${say(careful[index]!)} with ${die}`);
  const blocks: Block[] = [
    `A player who cares only to survive cuts the share that is spent from ${pairs.join(", from ")}.`,
    figure,
    {
      caption: `How to survive, when ${DICE.at(-1)} is lost`,
      table: { head: ["Decision", "Rule of thumb", "Alone"], rows, right: [] },
      note: verdict,
    },
  ];
  return { usual, careful, blocks };
}

/** What playing for spells does to survival and to Khaiba. */
async function spells() {
  const questions = ["mean(spells)", "chance(spent)", "mean(khaiba)"].map((question) => `${question} after ${LIVES}`);
  const ways = { "Usual play": [], "For survival": ["survivor"], "For spells": ["sorcerer"] };
  const found: Answer[][] = [];
  for (const variants of Object.values(ways)) found.push(await ask("nephilim", questions, { ...EXACT, variants }));
  const rows = Object.keys(ways).map((way, index) => [way, ...found[index]!.map(say)]);
  const trade = async (id: string, title: string, against: string, xLabel: string): Promise<Figure> => {
    const { tradeOff } = await play("nephilim", `highest mean(spells) after ${TRADE_LIVES}`, {
      against: `${against} after ${TRADE_LIVES}`,
    });
    return { ...tradeOffFigure(tradeOff!), id, title, xLabel, valueLabel: "Mean spells", subtitle: undefined };
  };
  const blocks: Block[] = [
    {
      caption: `After ${LIVES} lives`,
      table: { head: ["Play", "Mean spells", "Spent", "Mean Khaiba (%)"], rows },
      note: noteOn(found.flat()),
    },
    "A player who wants nothing but spells burns all its Ka on them in the last life, since the spells still count. The curves show the most spells that can be had at each price, in a shorter run of lives.",
    await trade(
      "spells-survival",
      `The most spells in ${TRADE_LIVES} lives, by the share spent`,
      "lowest chance(spent)",
      "Spent (%)",
    ),
    await trade(
      "spells-khaiba",
      `The most spells in ${TRADE_LIVES} lives, by Khaiba`,
      "lowest mean(khaiba)",
      "Mean Khaiba (%)",
    ),
  ];
  return { most: found.at(-1)![0]!, blocks };
}

/** Whether a player who buys all the Ka that it can, and spends none, gains more than each life takes. */
async function hoarding() {
  const all: Answer[][] = [];
  for (const ka_loss of DICE) {
    const [curve] = await curves("nephilim", ["mean(ka given alive)"], {
      ...EXACT,
      lives: HOARD_LIVES,
      from: 0,
      set: { ...HOARDING, ka_loss },
    });
    all.push(curve!);
  }
  // So much Ka cannot run out in one life, so this is the drift of a walk with no wall near it.
  const drifts = await ask(
    "nephilim",
    DICE.map((die) => `highest mean(ka - 100) with start_ka = 100, ka_loss = ${die}`),
    EXACT,
  );
  const growing = DICE.filter((_, index) => drifts[index]!.value! > 0);
  const gains = DICE.map((die, index) => `${say(drifts[index]!)} with ${die}`).join(", ");
  const verdict =
    growing.length === 0
      ? "So Ka cannot grow without limit."
      : `So Ka can grow without limit ${growing.length === DICE.length ? "whichever die is lost" : `with ${growing.join(" or ")}`}. Each point bought brings 1% of Khaiba, but in these rules Khaiba costs nothing: the only brake is what the wider game makes of it.`;
  const figure: Figure = {
    kind: "lines",
    id: "hoard",
    title: "The mean Ka of those who buy all they can",
    note: noteOn(all.flat(), "souls still alive"),
    xLabel: "Lives",
    valueLabel: "Ka",
    unit: "number",
    series: all.map((curve, index) => ({ label: `Lose ${DICE[index]}`, points: pointsByLife(curve) })),
  };
  return {
    drift: drifts[0]!,
    blocks: [`The most Ka that a life can add, on average and after all its costs, is ${gains}. ${verdict}`, figure],
  };
}

export async function bestPlay(): Promise<Page> {
  const surviving = await survival();
  const inscribing = await spells();
  const hoard = await hoarding();
  const harshest = `if they lose ${DICE.at(-1)} Ka at each death`;
  return {
    name: "best-play",
    notebook: { systems: [load("nephilim")], lives: LIVES },
    title: "Best play",
    summary:
      "How far a careful Nephilim outruns the usual one, what spells cost, and whether the rules can be exploited.",
    opening: [
      {
        facts: [
          factOf(surviving.usual.at(-1)!, `are spent within ${LIVES} lives under usual play, ${harshest}`),
          factOf(surviving.careful.at(-1)!, "are spent if they play to survive"),
          factOf(inscribing.most, `spells can be inscribed in ${LIVES} lives, on average and at most`),
          factOf(hoard.drift, "Ka is gained in each life by a player who hoards it"),
        ],
      },
      "In each life a player decides how much Ka to buy, how many spells to inscribe, and whether to try to stay in the period. Best play is solved over every choice that the text allows.",
    ],
    sections: [
      { heading: "Playing to survive", blocks: surviving.blocks },
      { heading: "What spells cost", blocks: inscribing.blocks },
      { heading: "Is there an exploit?", blocks: hoard.blocks },
    ],
  };
}
