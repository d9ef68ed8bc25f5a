import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const BUILD = fileURLToPath(new URL("../scripts/build.js", import.meta.url));
const build = () => void execFileSync(process.execPath, [BUILD], { stdio: "inherit" });

/** Worker threads and the command line run from `dist/`, so it is brought up to date before any test. */
export default function setup(project) {
  build();
  project.onTestsRerun(build);
}
