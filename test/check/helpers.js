import { check as checkSystems } from "../../src/check/check.js";
import { fromText } from "../../src/index.js";
import { wordJudgement } from "../../src/output/claims.js";

export const HOUSE = `param risk = 1 in 1..3
variant harsh "Harsh":
  risk = 2
state hp = 10 "Hit points"
fate zombie "Rises as a zombie"
rebirth:
  if d6 <= risk: end zombie
  hp += 2d6 - 7
  record wait = d4
`;

/** The judgement of each claim on these rules. */
export async function judged(rules, claims, options) {
  const system = fromText([rules, ...claims.map((claim) => `expect ${claim}`)].join("\n"));
  return (await checkSystems([{ system, saved: { file: "a.odds.json" } }], options)).results[0].claims.map(
    wordJudgement,
  );
}

export const verdictOf = async (rules, claim, options) => (await judged(rules, [claim], options))[0].verdict;
