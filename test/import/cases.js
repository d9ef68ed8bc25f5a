import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../helpers.js";
import { foundry, outOf } from "./helpers.js";

// Tables that import, with their odds as worked out by hand.

const pathOf = (name) => join(ROOT, "test/tables", name);
export const sample = (name) => readFileSync(pathOf(name), "utf8");

export const SAMPLES = [
  ["blog-post.txt", "d20", outOf(20, 1, 1, 7, 10, 1), "A cough. It clears in 1d6 days, or 2 weeks in winter."],
  ["prose.txt", "d6", outOf(6, 2, 4), "The soul comes back with all of its memories in place"],
  ["reincarnate.md", "d100", outOf(100, 4, 36, 56, 4), "Fée (rare)"],
  ["spreadsheet.csv", "2d6", outOf(36, 3, 18, 12, 3), "Broken bone; rest"],
  ["d66.tsv", "d66", outOf(36, 5, 2, 23, 6), "Several wounds"],
  ["foundry-v11.json", "d7", outOf(6, 3, 2, 1), "Bad dreams & worse mornings"],
  ["foundry-v13.json", "2d4", outOf(16, 6, 10), "Crows"],
];

export const TYPED = [
  ["Roll 1-2: A\nRoll 3-5: B\nRoll 6: C", outOf(6, 2, 3, 1)],
  ["Roll 2d6.\n- On a 10+, you wake\n- On a 7-9, you limp\n- On a 6-, you die", outOf(36, 6, 15, 15)],
  ["[b]Roll 2d6[/b]\n[b]2-5[/b] A\n[b]6-12[/b] B", outOf(36, 10, 26)],
  [
    "[table]\n[tr][th]d4[/th][th]R[/th][/tr]\n[tr][td]1[/td][td]A[/td][/tr]\n[tr][td]2-4[/td][td]B[/td][/tr]\n[/table]",
    outOf(4, 1, 3),
  ],
  ...[
    ["d20 (+2)", 7],
    ["2 + d20", 7],
    ["d20 + CON - 2", 11],
    ["d20 + 2 × wounds", 9],
    ["Level + d20", 9],
    ["d20 + CON + d2 - 1", 8.5],
  ].map(([roll, low]) => [`${roll},R\n9 or less,A\n10+,B`, outOf(20, low, 20 - low)]),
  ["Roll 2d10 and add them up.\n2-5 A\n6-20 B", outOf(100, 10, 90)],
  ["d6,d6,R\n1-3,1-2,A\n,3-6,B\n4-6,1-5,C\n,6,D", outOf(12, 2, 4, 5, 1)],
  ["d6 Injury\n1 A\n2 B\n3-6 C\n47", outOf(6, 1, 1, 4)],
  ["d6\n1-3 A\n4/5 B\n6 C", outOf(6, 3, 2, 1)],
  ["d44\n11-14 A\n21-44 B", outOf(4, 1, 3)],
  ["2d6\n3- A\n4-10 B\n11+ C", outOf(36, 3, 30, 3)],
  ["1- A\n2- B\n3- C", outOf(3, 1, 1, 1)],
  ["d6\n<3 A\n3 or 4 B\n≥5 C", outOf(6, 2, 2, 2)],
  ["1,2 A\n3,4,5 B\n6 C", outOf(6, 2, 3, 1)],
  ["d6,Result\n1,2,3,A\n4,5,6,B", outOf(6, 3, 3)],
  ["6 A\n1—2 B\n3 to 5 C", outOf(6, 1, 2, 3)],
  ["1 - A\n2 - 3 goblins\n3 - C", outOf(3, 1, 1, 1)],
  ["1\nA\n2-4\n\nB", outOf(4, 1, 3)],
  ["2-7 A\n8-12 B", outOf(36, 21, 15)],
  ["11-21 A\n22-66 B", outOf(36, 7, 29)],
  ["1-6 A\n7-66 B", outOf(66, 6, 60)],
  ["d100\n00-09 A\n10-99 B", outOf(100, 10, 90)],
  ["d10\n1-8 A\n9-0 B", outOf(10, 8, 2)],
  ["2W6+1\n3-7 A\n8-13 B", outOf(36, 15, 21)],
  ["4dF\n-4 to -1 A\n0 B\n+1 to +4 C", outOf(81, 31, 19, 31)],
  ["Lose 1d4 hp, then roll d6\n1-2 A\n3-6 B", outOf(6, 2, 4)],
  ["100 ways to die\n\n1 A\n2 B\n3-4 C", outOf(4, 1, 1, 2)],
  ["1. A cough for\n2 weeks.\n2. B\n3. C", outOf(3, 1, 1, 1)],
  ["|d6|R|d6|R|\n|-|-|-|-|\n|1|A|4|C|\n|2-3|B|5-6|D|", outOf(6, 1, 2, 1, 2)],
  ["d6,1-2,3-5,6\nResult,A,B,C", outOf(6, 2, 3, 1)],
  ["sep=;\nResult;d6\nA;1-2\nB;3-6", outOf(6, 2, 4)],
  [",d6,Result\n0,1-2,A\n1,3-6,B", outOf(6, 2, 4)],
  ["d6;Result;Remarks\n1-2;A;seen\n3-6;B;seen\n;;seen", outOf(6, 2, 4)],
  ["From,To,Result\n1,1,A\n2,2,B\n3,6,C", outOf(6, 1, 1, 4)],
  ["Result,Weight\nA,1\nB,2\nC,3", outOf(6, 1, 2, 3)],
  ["%,Result\n1,A\n2,B", outOf(2, 1, 1)],
  ["12.5% A\n87.5% B", outOf(8, 1, 7)],
  ["A: 10%\nB: 90%", outOf(10, 1, 9)],
  ["Dead (1-2)\nFine (3-6)", outOf(6, 2, 4)],
  ["Wounds\n\nA\nB\nC", outOf(3, 1, 1, 1)],
  ["- 3 rats\n- a cat\n- 10 gold\n- a dog", outOf(4, 1, 1, 1, 1)],
  ["1. A\n1. B\n1. C", outOf(3, 1, 1, 1)],
  ["2d2\nA\nB\nC", outOf(4, 1, 2, 1)],

  ["| | 1-2 | 3-6 |\n|-|-|-|\n| 1-3 | A | B |\n| 4 | C | D |", outOf(24, 6, 12, 2, 4)],
  ["d6/d4,1-3,4-6\n1,A,B\n2-4,C,D", outOf(8, 1, 1, 3, 3)],
  [
    "d100,0-4,5-9\n00,A,B\n10,C,D\n20,E,F\n30,G,H\n40,I,J\n50,K,L\n60,M,N\n70,O,P\n80,Q,R\n90,S,T",
    outOf(20, ...Array(20).fill(1)),
  ],
  ["| 2 | 3-5 | 6-8 | 9-12 |\n|-|-|-|-|\n| A | B | C | D |", outOf(36, 1, 9, 16, 10)],
  ["d4,1,2\nName,A,B\nd4,3,4\nName,C,D", outOf(4, 1, 1, 1, 1)],
  ["|||||\n|-|-|-|-|\n|1|A|2|B|\n|3|C|4|D|", outOf(4, 1, 1, 1, 1)],
  ["| d6 | R |\n|-|-|\n| 1-2 | A |\n| 3-6 | B |\n| 7 | C |", outOf(6, 2, 4, 0)],
  ["| max(d4, d4) | R |\n|-|-|\n| 1-2 | A |\n| 3-4 | B |", outOf(4, 1, 3)],
  ["Roll 1d6 + 1 per wound\n1-4 A\n5+ B", outOf(6, 4, 2)],
  ["Roll 2d6 - Fatigue\n0-6 A\n7-10 B", outOf(36, 26, 10)],
  ["### Mild\n1-2 A\n3-4 B\n### Severe\n5-7 C\n8 D", outOf(8, 2, 2, 3, 1)],
  ["| d8 | R |\n|-|-|\n| 1-2 | A |\n| 3 | B |\n\n| d8 | R |\n|-|-|\n| 4-7 | C |\n| 8 | D |", outOf(8, 2, 1, 4, 1)],
  ["Roll d4:\n\n1. A\n   1. x\n   2. y\n2. B\n3. C\n   - 1-2: z\n   - 3-4: w\n4. D", outOf(4, 1, 1, 1, 1)],
  ["d4\n১-৩ A\n৪ B", outOf(4, 3, 1)],
  [
    "<table><tr><th>d%<th>R<tr><td>01–25<sup>1</sup><td>A<tr><td>26–00<td>B<tr><td colspan=2>1 See the text.</table>",
    outOf(4, 1, 3),
  ],
  [
    "<table><tr><th>Kind<th>d6<th>R<tr><td rowspan=2>Hurt<td>1<td>A<tr><td>2-3<td>B<tr><td>Dead<td>4-6<td>C</table>",
    outOf(6, 1, 2, 3),
  ],
  [
    '<meta charset="utf-8"><b id="docs"><p>Roll d4</p><ol><li><p>A</p></li><li>B<li>C<li>D</ol></b>',
    outOf(4, 1, 1, 1, 1),
  ],
  ["<p>2d4<br>2-4 A<br>5-8 B</p>", outOf(16, 6, 10)],
  [
    "# Spell\n\nIt deals 2d4 damage.\n\n<table>\n<tr><th>Roll</th><th>R</th></tr>\n\n<tr><td>1</td><td>A</td></tr>\n<tr><td>2-8</td><td>B</td></tr>\n</table>",
    outOf(8, 1, 7),
  ],
];

const weights = { results: [3, 0, 1].map((weight) => ({ text: "A", weight, range: [1, 1] })) };
export const FOUNDRY = [
  [
    "x explodes",
    foundry("1d6x", [
      [1, 5],
      [7, 11],
    ]),
    outOf(7, 6, 1),
  ],
  [
    "r rerolls once, and < is strict",
    foundry("1d4r<2", [
      [1, 1],
      [2, 4],
    ]),
    outOf(16, 1, 15),
  ],
  [
    "a d66 has 66 faces",
    foundry("1d66", [
      [1, 11],
      [12, 66],
    ]),
    outOf(6, 1, 5),
  ],
  [
    "kh keeps one",
    foundry("2d20kh", [
      [1, 10],
      [11, 20],
    ]),
    outOf(4, 1, 3),
  ],
  [
    "overlapping rows all apply",
    foundry("1d8", [
      [1, 4],
      [3, 6],
    ]),
    outOf(6, 4, 4),
  ],
  ["weights decide without a formula", foundry("", [], weights), outOf(4, 3, 1)],
  [
    "a code fence is ignored",
    `\`\`\`json\n${foundry("1d3", [
      [1, 1],
      [2, 3],
    ])}\n\`\`\``,
    outOf(3, 1, 2),
  ],

  ...[
    ["2d4kh0", 4, 12],
    ["2d4dl0", 4, 12],
    ["2d4dh", 12, 4],
    ["1d4r1<3", 4, 12],
    ["2d4r1kh", 36, 220],
  ].map(([formula, low, high]) => [
    formula,
    foundry(formula, [
      [1, 2],
      [3, 4],
    ]),
    outOf(low + high, low, high),
  ]),
];
