// Builds dist/ afresh, unless nothing that goes into it has changed.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { licencesOf } from "./licences.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const at = (...path) => join(ROOT, ...path);
const DIGEST = at("dist/.inputs");

function digestOfInputs() {
  const inFolders = ["src", "scripts", "rules", "examples"].flatMap((folder) =>
    readdirSync(at(folder), { recursive: true }).map((file) => join(folder, file)),
  );
  const hash = createHash("sha256");
  for (const file of [...inFolders, "package.json", "package-lock.json", "tsconfig.json"].toSorted((a, b) =>
    a < b ? -1 : 1,
  ))
    if (statSync(at(file), { throwIfNoEntry: false })?.isFile()) hash.update(file).update(readFileSync(at(file)));
  return hash.digest("hex");
}

/** See the source file for why. */
async function bundleBetaQuantile() {
  const path = "dist/answer/simulated/beta.js";
  const options = { bundle: true, minify: true, format: "esm", legalComments: "none", metafile: true, write: false };
  const { outputFiles, metafile } = await build({ absWorkingDir: ROOT, entryPoints: [path], ...options });
  writeFileSync(at(path), outputFiles[0].text + licencesOf([metafile]));
}

const digest = digestOfInputs();
if (!existsSync(DIGEST) || readFileSync(DIGEST, "utf8") !== digest) {
  rmSync(at("dist"), { recursive: true, force: true });
  execSync("npx --no tsc", { cwd: ROOT, stdio: "inherit" });
  await bundleBetaQuantile();
  await import("./bundle-notebook.js");
  await import("./bundle-node.js");
  writeFileSync(DIGEST, digest);
}
