export const THEMES = ["light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

// Series take Okabe and Ito's colours and then Paul Tol's, which stay apart for colour-blind readers.
const SERIES = {
  light: [
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#e69f00",
    "#cc79a7",
    "#56b4e9",
    "#332288",
    "#999933",
    "#882255",
    "#777777",
    "#44aa99",
    "#aa4499",
    "#ddcc77",
    "#117733",
    "#ee99aa",
    "#663300",
  ],
  dark: [
    "#3d9be0",
    "#ee7733",
    "#1fb58a",
    "#f0e442",
    "#dd8fbb",
    "#a5dcf7",
    "#9186e0",
    "#999933",
    "#c4506f",
    "#bbbbbb",
    "#8fe0cf",
    "#b85cb0",
    "#f3d9a4",
    "#4f8f3a",
    "#ffc2cc",
    "#9c6b3c",
  ],
};
// One hue, so that only lightness carries the value.
const HEAT = {
  light: ["#eaf2f8", "#cde0f0", "#a3c8e4", "#6faad4", "#2f76ad", "#175a92", "#0a3866"],
  dark: ["#1f2a36", "#243c52", "#28547a", "#2d6da3", "#5aa2dc", "#92c6ef", "#d3e9fb"],
};
const BASE = {
  light: { paper: "#ffffff", ink: "#1c2127", muted: "#59626d", grid: "#e2e5e9", panel: "#f4f5f7", flag: "#fff3cf" },
  dark: { paper: "#15181d", ink: "#e9ecef", muted: "#a3acb7", grid: "#30363e", panel: "#1f242b", flag: "#3a3114" },
};

export type Color = keyof (typeof BASE)["light"] | `series${number}` | `heat${number}`;

export const SERIES_COLORS = SERIES.light.length;
export const HEAT_STEPS = HEAT.light.length;

/** The living take the first colour, and each fate the next in the order declared, so it keeps it in every chart. */
export const ALIVE_COLOR = 0;
/** A fate's place in the palette, from its place in the rules. */
export const fateColor = (index: number): number => 1 + (index % (SERIES.light.length - 1));

export const seriesColor = (index: number): Color => `series${index % SERIES.light.length}`;

export function colorsOf(theme: Theme): Record<Color, string> {
  const numbered = (name: string, colors: string[]) =>
    Object.fromEntries(colors.map((color, index) => [name + index, color]));
  return { ...BASE[theme], ...numbered("series", SERIES[theme]), ...numbered("heat", HEAT[theme]) };
}

/** Gives a colour as a renderer writes it. */
export type Paint = (color: Color) => string;

/** Without a theme, the colours are those of the page around the chart. */
export function paintOf(theme: Theme | undefined): Paint {
  const colors = theme && colorsOf(theme);
  return (color) => colors?.[color] ?? `var(--${color})`;
}
