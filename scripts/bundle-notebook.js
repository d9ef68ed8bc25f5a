// Bundles the notebook's page, workers, styles and sample rules into dist/notebook/app.json. Run after tsc.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { FIGURE_CSS, THEME_CSS } from "../dist/figures/style.js";
import { load } from "../dist/node/load.js";
import { markdownAsHtml } from "../dist/notebook/engine/markdown.js";
import { pack } from "../dist/notebook/zlib.js";
import { licencesOf } from "./licences.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const read = (...path) => readFileSync(join(ROOT, ...path), "utf8").replaceAll("\r\n", "\n");
const metafiles = [];

async function bundle(entry, constants = {}) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [`src/notebook/${entry}`],
    define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
    bundle: true,
    minify: true,
    format: "iife",
    target: ["chrome110", "firefox115", "safari16.4"],
    legalComments: "none",
    metafile: true,
    write: false,
  });
  metafiles.push(metafile);
  return outputFiles[0].text;
}

const samplesIn = (folder) =>
  readdirSync(join(ROOT, folder))
    .filter((file) => file.endsWith(".rules"))
    .toSorted()
    .map((file) => ({
      name: basename(file, ".rules"),
      title: load(join(ROOT, folder, file)).rules.title,
      text: read(folder, file),
    }));

const systems = samplesIn("rules");
const [engine, style] = await Promise.all([bundle("engine/worker.ts", { SYSTEMS: systems }), bundle("style/all.css")]);
const page = await bundle("page/main.tsx", {
  ENGINE: await pack(engine),
  DECODER: await pack(await bundle("engine/decoder.ts")),
  LIBRARY: { systems, examples: samplesIn("examples") },
  REFERENCE: markdownAsHtml(read("src/notebook/reference.md")),
});
// Either of these, even inside a string, would change where the browser thinks that the script ends.
const script = (page + licencesOf(metafiles)).replace(/<(?=!--|\/script)/gi, "\\x3C");
const digest = createHash("sha256").update(script).digest("base64");

const out = join(ROOT, "dist/notebook/app.json");
writeFileSync(`${out}.new`, JSON.stringify({ script, digest, style: [THEME_CSS, FIGURE_CSS, style].join("\n") }));
renameSync(`${out}.new`, out);
