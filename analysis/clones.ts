import { ask, fromText, noteOn, pointOf, sayNumber, sayPercent, type Section, sayShort as say } from "bardo";
import { byLevel, range } from "./common.js";

// The two questions that the vats' author raises in the comments.

const HENCHMAN_BEHIND = 2;
const LEVELS = range(HENCHMAN_BEHIND, 12);
const PARTY = { size: 5, level: 7 };

export async function henchman(): Promise<Section> {
  const than = (test: string) => `chance(alive and level ${test} start_level - ${HENCHMAN_BEHIND})`;
  const outcomes = [
    { label: "Higher level than the henchman", color: 0, ...(await byLevel("vats", than(">"), LEVELS)) },
    { label: "The same level or lower", color: 5, ...(await byLevel("vats", than("<="), LEVELS)) },
    { label: "Out of play", color: 9, ...(await byLevel("vats", "chance(not alive)", LEVELS)) },
  ];
  const unscathed = await byLevel("vats", "chance(alive and level >= start_level and saves == 0)", LEVELS);
  const { answers } = outcomes[0]!;
  const turn = answers.findIndex(({ value }) => value! < 0.5);
  return {
    heading: "The clone or the henchman",
    blocks: [
      `A player may take over a henchman ${HENCHMAN_BEHIND} levels lower, or risk the vats. Going by level alone, the clone is the better bet up to level ${LEVELS[turn - 1]}, where it comes out ahead ${say(answers[turn - 1]!)} of the time. At level ${LEVELS[turn]} it does so ${say(answers[turn]!)} of the time.`,
      {
        kind: "shares",
        id: "henchman",
        title: "The clone against the henchman, after one death",
        note: noteOn(outcomes.flatMap((outcome) => outcome.answers)),
        xLabel: "Level at death",
        valueLabel: "Share of clones",
        unit: "chance",
        series: outcomes.map(({ label, color, points }) => ({ label, color, points })),
      },
      `Level is not all that a clone can lose. It keeps both its level and its saves ${say(unscathed.answers[0]!)} of the time at level ${LEVELS[0]}, and ${say(unscathed.answers[turn - 1]!)} at level ${LEVELS[turn - 1]}.`,
    ],
  };
}

export async function deadParty(): Promise<Section> {
  const { size, level } = PARTY;
  const kinds = {
    "Out of play": "not alive",
    "A level 0 commoner": "commoner",
    "On borrowed time": "borrowed_time",
    "The One": "the_one",
    "Back, with lesser changes or none": "alive and not (commoner or borrowed_time or the_one)",
  };
  const questions = [
    "distribution(members(alive))",
    "mean(members(alive))",
    "chance(members(commoner) > 0)",
    `chance(members(commoner) == ${size})`,
    ...Object.values(kinds).map((test) => `chance(${test})`),
  ];
  const party = fromText(`extends "vats"\nparty ${size}`);
  const [spread, mean, anyCommoner, allCommoners, ...answers] = await ask(party, questions, {
    set: { start_level: level },
  });
  const back = spread!.distribution!.map(({ chance }) => chance);
  return {
    heading: "A whole party dies",
    blocks: [
      `Of ${size} characters of level ${level}, ${sayNumber(mean!.value!)} come back playable on average. All of them do ${sayPercent(back[size]!)} of the time, and none ${sayPercent(back[0]!)}. At least one is a commoner ${say(anyCommoner!)} of the time, and the whole party ${say(allCommoners!)}.`,
      [
        {
          kind: "bars",
          id: "party-members",
          title: "What each comes back as",
          note: noteOn(answers, `characters who die at level ${level}`),
          xLabel: "Comes back",
          valueLabel: "Chance",
          unit: "chance",
          series: [
            { label: "Chance", points: Object.keys(kinds).map((kind, index) => pointOf(kind, answers[index]!)) },
          ],
        },
        {
          kind: "columns",
          id: "party-size",
          title: `How many of the ${size} are playable`,
          note: noteOn([spread!]),
          xLabel: "Playable characters",
          valueLabel: "Chance",
          unit: "chance",
          series: [{ label: "Chance", points: back.map((value, x) => ({ x, value })) }],
        },
      ],
    ],
  };
}
