import { colorsOf, type Theme } from "./palette.js";

const variables = (theme: Theme) =>
  Object.entries(colorsOf(theme))
    .map(([name, color]) => `--${name}:${color};`)
    .join("") + `color-scheme:${theme}`;

/** The palette as CSS variables. It follows the reader's system unless the root has a `data-theme`; paper is light. */
export const THEME_CSS = `:root{${variables("light")}}
@media screen{:root[data-theme=dark]{${variables("dark")}}}
@media screen and (prefers-color-scheme:dark){:root:not([data-theme=light]){${variables("dark")}}}`;

/** For what `figureAsHtml` and `addReadOuts` make. */
export const FIGURE_CSS = `figure{margin:2.25rem 0;min-width:0;container-type:inline-size;break-inside:avoid}
figcaption{margin-bottom:.7rem;break-after:avoid;break-inside:avoid}
figcaption h3{margin:0;font-size:1.05rem;line-height:1.3}
figcaption p{margin:.15rem 0 0;font-size:.875rem;line-height:1.4;color:var(--muted)}
.chart{display:block;max-width:100%;height:auto;font-variant-numeric:tabular-nums}
.chart text{pointer-events:none}
.chart [fill=transparent] rect:hover{fill:var(--ink);fill-opacity:.07}
.narrow{display:none}
@container (max-width:580px){.wide{display:none}.narrow{display:block}.narrow .chart{width:100%;max-width:440px}}
.note{margin:.5rem 0 .2rem;font-size:.78rem;line-height:1.45;color:var(--muted)}
details{font-size:.82rem}
summary{width:fit-content;padding:.2rem 0;cursor:pointer;color:var(--muted)}
.scroll{margin:.4rem 0;overflow-x:auto}
table{border-collapse:collapse;font-variant-numeric:tabular-nums;overflow-wrap:break-word}
th,td{padding:.3rem .6rem;border-bottom:1px solid var(--grid);vertical-align:top}
th{border-color:var(--muted);vertical-align:bottom}
th:not([align]){text-align:left}
td[align]{white-space:nowrap}
.scroll table+table{margin-top:.8rem}
.read-out{position:fixed;z-index:9;box-sizing:border-box;width:max-content;max-width:min(24rem,100vw - 16px);padding:.4rem .6rem;border:1px solid var(--muted);border-radius:4px;background:var(--paper);color:var(--ink);font-size:.8rem;line-height:1.45;white-space:pre-line;pointer-events:none}
.read-out::first-line{font-weight:700}
@media print{details:not([open]),.read-out{display:none}.scroll{overflow:visible}
figure:has(details[open]),figure.listing{break-inside:auto}tr{break-inside:avoid}td[align]{white-space:normal}
details :is(th,td){max-width:16rem}
.chart{max-height:215mm}details a{display:none}}`;
