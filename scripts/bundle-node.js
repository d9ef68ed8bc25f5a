// Bundles the command and its worker, since loading their modules one by one takes longer than most answers. Run after tsc.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { licencesOf } from "./licences.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const { dependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
/** Small, and needed by most commands. The rest are loaded at first use. */
const BUNDLED = [
  "commander",
  "fastest-levenshtein",
  "json-stringify-pretty-compact",
  "pure-rand",
  "simple-statistics",
  "watr",
];

/** CommonJS, whose loader starts sooner. Paths from `import.meta.url` hold, since every file that uses one is as deep in dist/. */
async function bundle(entry) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [entry],
    bundle: true,
    external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
    platform: "node",
    target: "node20.19",
    format: "cjs",
    define: { "import.meta.url": "bundleUrl" },
    banner: { js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
    metafile: true,
    write: false,
  });
  return outputFiles[0].text + licencesOf([metafile]);
}

const [command, worker] = await Promise.all([bundle("dist/cli/main.js"), bundle("dist/node/worker.js")]);
rmSync(join(ROOT, "dist/cli"), { recursive: true });
mkdirSync(join(ROOT, "dist/cli"));
writeFileSync(join(ROOT, "dist/cli/package.json"), JSON.stringify({ type: "commonjs" }));
writeFileSync(join(ROOT, "dist/cli/main.js"), command, { mode: 0o755 });
writeFileSync(join(ROOT, "dist/node/worker.cjs"), worker);
