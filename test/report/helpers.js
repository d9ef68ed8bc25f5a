import { parseHTML } from "linkedom";
import Papa from "papaparse";

export const ODD_LABELS = ["<script>alert(1)</script>", "=SUM(A1)", "Größe & Co", "</title></svg>'$& \\ ]]>"];
const LONG =
  "Wakes in a body so unlike the last that old friends, creditors and even the family dog walk straight past";
const quoted = (label) => JSON.stringify(label);
const marks = Array.from({ length: 30 }, (_, index) => {
  const label = ODD_LABELS[index] ?? (index % 7 === 0 ? `${LONG} (${index})` : `Omen number ${index + 1}`);
  return `    ${index + 1}: mark omen_${index + 1} ${quoted(label)}`;
});

/** Thirty marks, long and odd labels, a state that never changes and a one-in-a-million fate. */
export const AWKWARD = `system ${quoted(`${ODD_LABELS[0]} ${ODD_LABELS[2]}`)}
assume ${quoted(`${ODD_LABELS[3]} is harmless.`)}
param risk = 1 in 1..6 ${quoted(ODD_LABELS[1])}
param purse = d6 in d4, d6, 10d10 x 1000 ${quoted(LONG)}
variant rash ${quoted(ODD_LABELS[0])}:
  risk = 6
variant wordy ${quoted(LONG)}:
  risk = 2
state anchor = 3 "Never changes"
state debt = 0 ${quoted(LONG)}
state größe = klein in klein, mittel, groß ${quoted(ODD_LABELS[2])}
fate meteor ${quoted(ODD_LABELS[1])}
fate lost ${quoted(ODD_LABELS[0])}
fate bored ${quoted(LONG)}
table sizes:
  1-3: klein
  4-5: mittel
  6: groß
rebirth:
  if d1000 == 1 and d1000 == 1: end meteor
  if d20 <= risk: end lost
  if d20 == 1: end bored
  debt -= purse x 1000
  größe = sizes(d6)
  record haul = d6! ${quoted("W".repeat(70))}
  record size = größe ${quoted(ODD_LABELS[3])}
  on d30:
${marks.join("\n")}
`;

export const documentOf = (html = "<html><body></body></html>") => parseHTML(html).document;

/** The rows of a figure's CSV, as a spreadsheet would read them. */
export function csvIn(document, id) {
  const link = document.getElementById(id).querySelector("a[download]").getAttribute("href");
  const text = decodeURIComponent(link.slice(link.indexOf(",") + 1));
  return Papa.parse(text, { dynamicTyping: true, skipEmptyLines: true }).data;
}

/** Runs in a page: every label of a visible chart that leaves it, covers another, or is too small to read. */
export function labelFaults() {
  const faults = [];
  for (const chart of document.querySelectorAll("svg")) {
    const edge = chart.getBoundingClientRect();
    if (edge.width === 0) continue;
    const where = chart.closest("figure")?.id;
    if (edge.width < 0.8 * chart.viewBox.baseVal.width) faults.push(`${where}: shrunk`);
    const labels = [...chart.querySelectorAll("tspan, text:not(:has(tspan))")].map((label) => {
      const { left, right, top, bottom, height } = label.getBoundingClientRect();
      // A line's box is taller than its letters.
      return { text: label.textContent, left, right, top: top + height / 8, bottom: bottom - height / 8 };
    });
    labels.forEach((a, index) => {
      if (a.left < edge.left - 1 || a.right > edge.right + 1 || a.top < edge.top - 1 || a.bottom > edge.bottom + 1)
        faults.push(`${where}: "${a.text}" is clipped`);
      for (const b of labels.slice(0, index))
        if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
          faults.push(`${where}: "${a.text}" covers "${b.text}"`);
    });
  }
  return faults;
}
